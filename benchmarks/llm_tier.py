"""The LLM tier on a real, very small local model. What counts is that its rubbish does no harm."""

import warnings
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage

from benchmarks.harness import FastEmbedder, parser, temporary_folder
from graphmem import GraphMemory
from graphmem.inference.hub import load_from_hub

BATCHES = (
    ("I live in Ghent.", "My sister is allergic to sesame."),
    ("I moved to Porto.", "ok, thanks"),
    ("We chose Postgres over Mongo because we need joins.",),
)


class LocalModel(SimpleChatModel):
    write: Any
    new_tokens: int

    @property
    def _llm_type(self) -> str:
        return "local"

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        chat = [{"role": "system" if m.type == "system" else "user", "content": m.text} for m in messages]
        [output] = self.write(chat, max_new_tokens=self.new_tokens, do_sample=False, return_full_text=False)
        print(f"answer: {output['generated_text']!r}")
        return str(output["generated_text"])


def main() -> None:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, pipeline

    arguments = parser(__doc__, data=False)
    arguments.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--new-tokens", type=int, default=48)
    chosen = arguments.parse_args()
    # On a busy machine, threads mostly wait for each other.
    torch.set_num_threads(1)
    model = load_from_hub(AutoModelForCausalLM.from_pretrained, chosen.model).float()
    tokenizer = load_from_hub(AutoTokenizer.from_pretrained, chosen.model)
    llm = LocalModel(
        write=pipeline("text-generation", model, tokenizer=tokenizer), new_tokens=chosen.new_tokens
    )
    warnings.filterwarnings("ignore", "The LLM's answer")
    found = {}
    with temporary_folder() as folder:
        for extractor in ("spacy", "llm"):
            with GraphMemory(path=folder, embedder=FastEmbedder(), extractor=extractor, llm=llm) as memory:
                user = memory.user(extractor)
                for batch in BATCHES:
                    user.add(list(batch))
                found[extractor] = {(fact.text, fact.valid_to is None) for fact in user.facts.history()}
                stats = memory.stats()
    print({name: value for name, value in stats if name.startswith("llm_")})
    print(f"facts of the rules kept: {len(found['spacy'] & found['llm'])} of {len(found['spacy'])}")
    print(f"facts added: {sorted(found['llm'] - found['spacy'])}")


if __name__ == "__main__":
    main()
