"""Prompts, their two chains of versions, and feedback on them."""

from graphmem.kinds.prompts.optimizing import optimize_prompt
from graphmem.kinds.prompts.records import Feedback
from graphmem.registry import indexing
from graphmem.registry.kind import Exported, Kind, from_properties

PROMPT = Kind(
    "prompt",
    ("Prompt",),
    exported=Exported(chain_heads=("HAS_CURRENT_SYSTEM_PROMPT", "HAS_CURRENT_USER_PROMPT")),
    jobs={"optimize": lambda services, _, **given: optimize_prompt(services.backend, services.llm, **given)},
)
SYSTEM_PROMPT = Kind("system_prompt", ("SystemPromptDetails",))
USER_PROMPT = Kind("user_prompt", ("UserPromptDetails",))
FEEDBACK = Kind("feedback", ("Feedback",), from_properties(Feedback), indexing.forget_alone)
