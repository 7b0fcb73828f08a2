"""A chat model that gives the answers that it was handed."""

import json

from langchain_core.language_models import SimpleChatModel


class Scripted(SimpleChatModel):
    """An answer is a text, a dict to send as JSON, an exception to raise, or a function that gives one."""

    answers: list
    asked: list = []  # noqa: RUF012

    @property
    def _llm_type(self):
        return "scripted"

    def _call(self, messages, stop=None, run_manager=None, **options):
        self.asked.append("\n".join(message.text for message in messages))
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        answer = answer() if callable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        return answer if isinstance(answer, str) else json.dumps(answer)


def scripted(*answers):
    return Scripted(answers=list(answers))
