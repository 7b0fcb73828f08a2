"""What the demo's user says."""

from dataclasses import dataclass
from itertools import product

USER = "alice"


@dataclass(frozen=True)
class Choice:
    remark: str
    decision: str
    because: str
    constraint: str
    rejected: dict[str, str]
    outcome: str
    why: str


@dataclass(frozen=True)
class Story:
    first_home: str
    move: str
    where: str
    project: tuple[str, ...]
    stack: str
    instruction: str
    preference: str
    request: str
    unrelated: str
    chatter: tuple[str, ...]
    home: str
    relative: str
    relatives_employer: str
    errands: tuple[str, str]
    choice: Choice
    system_prompts: tuple[str, str]
    answer: str
    feedback: str


def _crossed(patterns: str, topics: str) -> tuple[str, ...]:
    return tuple(pattern.format(topic) for topic, pattern in product(topics.split("|"), patterns.split("|")))


STORIES = {
    "en": Story(
        first_home="I live in Seoul and work at Hanbit Labs.",
        move="I moved to Busan.",
        where="Where do I live?",
        project=(
            "I'm building an e-commerce project.",
            "The project uses Next.js.",
            "The backend is Supabase.",
        ),
        stack="What is my project's tech stack?",
        instruction="From now on, keep your answers short.",
        preference="I can't stand spicy food.",
        request="What should I cook for dinner tonight?",
        unrelated="What is the boiling point of mercury?",
        chatter=_crossed(
            "Any good books about {}?|How hard is it to get started with {}?|Tell me something odd about {}.|"
            "What is the history of {}?|Is there a podcast on {}?|Explain {} to a child.|"
            "What do beginners get wrong about {}?|How much does {} cost as a hobby?|"
            "Which country is best known for {}?|Write a short poem about {}.",
            "beekeeping|sourdough|chess openings|bird watching|pottery|jazz piano|rock climbing|bonsai|"
            "astronomy|calligraphy|sailing|origami|cheese making|woodworking|fencing|tea ceremonies|"
            "knitting|fossil hunting|film photography|orienteering",
        ),
        home="Seoul",
        relative="My sister Mina works at Nuri Bank.",
        relatives_employer="Nuri Bank",
        errands=("Remind me of the parcel before six.", "Ask me about the logo next week."),
        choice=Choice(
            remark="Can we take payments without a monthly fee?",
            decision="Take payments with Stripe",
            because="It charges only for each sale",
            constraint="No monthly fee",
            rejected={"Shopify": "it needs a subscription"},
            outcome="The first order was paid",
            why="Why didn't we choose Shopify?",
        ),
        system_prompts=("You help shoppers.", "You help shoppers. Always give the price."),
        answer="We have that kettle.",
        feedback="It left out the price.",
    ),
    "ko": Story(
        first_home="저는 서울에 살고 미래연구소에서 일해요.",
        move="부산으로 이사했어요.",
        where="저는 어디에 살아요?",
        project=(
            "저는 쇼핑몰 프로젝트를 만들고 있어요.",
            "프로젝트는 Next.js를 사용해요.",
            "백엔드는 Supabase예요.",
        ),
        stack="제 프로젝트의 기술 스택이 뭐예요?",
        instruction="앞으로는 항상 짧게 대답해 주세요.",
        preference="저는 매운 음식을 못 먹어요.",
        request="오늘 저녁에 뭘 해 먹으면 좋을까요?",
        unrelated="수은의 끓는점은 몇 도인가요?",
        chatter=_crossed(
            "{} 관련 책을 추천해 줄래요?|{} 입문은 어려운가요?|{}에 관한 신기한 이야기가 있나요?|"
            "{}의 역사를 알려 주세요.|{} 팟캐스트가 있을까요?|아이에게 {} 설명을 해 주세요.|"
            "{} 초보자는 어떤 실수를 하나요?|{} 비용은 얼마나 들까요?|{} 하면 어느 나라가 유명한가요?|"
            "{}에 대한 짧은 시를 써 주세요.",
            "양봉|제빵|바둑|탐조|도예|재즈 피아노|암벽 등반|분재|천문 관측|서예|요트|종이접기|"
            "치즈 만들기|목공|펜싱|다도|뜨개질|화석 채집|필름 사진|낚시",
        ),
        home="서울",
        relative="민아는 제 동생이에요. 민아는 누리은행에서 일해요.",
        relatives_employer="누리은행",
        errands=("여섯 시 전에 택배를 챙기라고 알려 주세요.", "다음 주에 로고에 대해 물어봐 주세요."),
        choice=Choice(
            remark="월 이용료 없이 결제를 받을 수 있을까요?",
            decision="결제는 Stripe로 받는다",
            because="팔릴 때만 수수료가 든다",
            constraint="월 이용료가 없어야 한다",
            rejected={"Shopify": "구독료를 내야 한다"},
            outcome="첫 주문이 결제되었다",
            why="왜 Shopify를 고르지 않았죠?",
        ),
        system_prompts=("손님의 쇼핑을 도와주세요.", "손님의 쇼핑을 도와주세요. 가격을 꼭 알려 주세요."),
        answer="그 주전자는 재고가 있어요.",
        feedback="가격이 빠졌어요.",
    ),
}
