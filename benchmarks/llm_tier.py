"""The LLM tier on a real local model, whose answers the schema constrains.

It scores the labelled messages with the rules alone, with the model, and with the model's answers taken on
trust, which shows what the control message spares.
"""

import time
import warnings
from unittest.mock import patch

from langchain_core.caches import InMemoryCache

from benchmarks.extraction import Case, read_cases, score_claims
from benchmarks.harness import parser
from benchmarks.llama_server import MODEL, served
from graphmem import Claim, SpacyExtractor
from graphmem.extraction import control, llm_tier
from graphmem.inference.llm import ChatModel
from graphmem.text.secrets import masked

_A_CALL = 4


def overruled(llm: ChatModel, cases: list[Case]) -> tuple[list[list[Claim]], int]:
    """The claims that stand for each message, and the number of answers that were set aside."""
    standing, unusable = [], 0
    for start in range(0, len(cases), _A_CALL):
        said = [case.utterance for case in cases[start : start + _A_CALL]]
        found = _RULES.extract(said)
        grounds, usage = llm_tier.propose(llm, said, found, {})
        unusable += usage.llm_unusable
        for below, ruled in zip(found, grounds, strict=True):
            claims = dict.fromkeys([*below.claims, *ruled.rulings])
            standing.append([claim for claim in claims if ruled.rulings.get(claim) != "rejected"])
    return standing, unusable


_RULES = SpacyExtractor()


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--model", default=MODEL, help="a GGUF file, or a SmolLM2 model's name")
    arguments.add_argument("--messages", type=int, default=32)
    chosen = arguments.parse_args()
    cases = [case for case in read_cases("held_out") if case.language == "English"][: chosen.messages]
    warnings.filterwarnings("ignore", "The LLM's answer")
    results = {
        "rules alone": [list(each.claims) for each in _RULES.extract([case.utterance for case in cases])]
    }
    with served(chosen.model) as client:
        client.cache = InMemoryCache()
        llm, start = ChatModel(client, masked), time.monotonic()
        results["with the model"], unusable = overruled(llm, cases)
        calls = -(-len(cases) // _A_CALL)
        print(f"{unusable} of {calls} answers set aside; {(time.monotonic() - start) / calls:.0f} s a call")
        with patch.object(control, "is_passed", return_value=True):
            results["on trust"], unusable = overruled(llm, cases)
        print(f"{unusable} of them were cut off or not JSON")
    for name, claims in results.items():
        precision, recall, _ = score_claims(cases, claims)
        print(f"{name}: {sum(map(len, claims))} claims, precision {precision:.3f}, recall {recall:.3f}")


if __name__ == "__main__":
    main()
