"""The public graph of `schema/README.md`, one class for each label."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    JSONProperty,
    StringProperty,
)
from neomodel import DateTimeNeo4jFormatProperty as TimeProperty

from graphmem.core.times import holds_at
from graphmem.ogm.base import GraphMemNode, ValueProperty, incoming, labelled, outgoing


class _Owner:
    sessions = outgoing("HAS_SESSION", "Session")
    notes = outgoing("HAS_NOTE", "Message")
    statements = outgoing("STATED", "Statement")
    decisions = outgoing("DECIDED", "Decision")
    tool_calls = outgoing("CALLED", "ToolCall")
    blocks = outgoing("HAS_BLOCK", "Block")
    projects = outgoing("HAS_PROJECT", "Project")
    tasks = outgoing("HAS_TASK", "Task")
    documents = outgoing("HAS_DOCUMENT", "Document")


@labelled
class User(GraphMemNode, _Owner):
    user_id = StringProperty()
    created_at = TimeProperty()

    entity = outgoing("IS", "Entity")
    profile = outgoing("HAS_CURRENT_DESCRIPTION", "UserDescription")
    friends = outgoing("HAS_FRIEND", "User")
    friendships = outgoing("HAS_FRIENDSHIP", "Friendship")
    events = outgoing("ATTENDED", "Event")
    questions = outgoing("ASKED", "Question")
    feedback = outgoing("GAVE", "Feedback")


@labelled
class Space(GraphMemNode, _Owner):
    name = StringProperty()
    created_at = TimeProperty()


@labelled
class DeclaredType(GraphMemNode):
    name = StringProperty()
    description = StringProperty()
    key = StringProperty()
    fields = ArrayProperty(StringProperty())
    source = StringProperty()
    target = StringProperty()
    single = BooleanProperty()
    declaration = JSONProperty()


@labelled
class UserDescription(GraphMemNode):
    text = StringProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()
    automatic = BooleanProperty()

    previous = outgoing("PREVIOUS", "UserDescription")
    facts = outgoing("DERIVED_FROM", "Fact")


@labelled
class Session(GraphMemNode):
    name = StringProperty()
    started_at = TimeProperty()
    last_at = TimeProperty()

    messages = outgoing("HAS_MESSAGE", "Message")
    summary = outgoing("HAS_SUMMARY", "Summary")


@labelled
class Message(GraphMemNode):
    text = StringProperty()
    role = StringProperty()
    name = StringProperty()
    at = TimeProperty()
    recorded_at = TimeProperty()
    message_id = StringProperty()
    session = StringProperty()
    project = StringProperty()
    metadata = JSONProperty()
    retention = StringProperty()
    importance = FloatProperty()
    uses = IntegerProperty()
    withheld_by = StringProperty()

    next = outgoing("NEXT", "Message")
    mentions = outgoing("MENTIONS", "Entity")
    task = outgoing("FOR_TASK", "Task")
    claims = incoming("STATED_IN", "Claim")


@labelled
class Summary(GraphMemNode):
    text = StringProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()
    goals = ArrayProperty(StringProperty())
    constraints = ArrayProperty(StringProperty())
    decisions = ArrayProperty(StringProperty())
    open_questions = ArrayProperty(StringProperty())

    previous = outgoing("PREVIOUS", "Summary")
    messages = outgoing("DERIVED_FROM", "Message")


@labelled
class Entity(GraphMemNode):
    name = StringProperty()
    type = StringProperty()
    aliases = ArrayProperty(StringProperty())
    key = StringProperty()
    project = StringProperty()

    subject_of = incoming("SUBJECT", "Fact")
    object_of = incoming("OBJECT", "Fact")
    mentioned_in = incoming("MENTIONS", "Message")

    def fields(self) -> dict[str, list[Any]]:
        """The values that hold now, by predicate."""
        now, found = datetime.now(UTC), defaultdict(list)
        for fact in self.subject_of.filter(negated=False):
            if holds_at(fact.valid_from, fact.valid_to, now):
                found[fact.predicate].append(fact.object if fact.value is None else fact.value)
        return dict(found)


@labelled
class Claim(GraphMemNode):
    text = StringProperty()
    subject = StringProperty()
    predicate = StringProperty()
    object = StringProperty()
    stance = StringProperty()
    said_at = TimeProperty()
    recorded_at = TimeProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()
    retracted_at = TimeProperty()
    retracted_by = StringProperty()
    model = StringProperty()
    ruling = StringProperty()

    stated_in = outgoing("STATED_IN", "Message")
    supports = incoming("SUPPORTED_BY", "Fact")


@labelled
class Fact(GraphMemNode):
    text = StringProperty()
    subject = StringProperty()
    predicate = StringProperty()
    object = StringProperty()
    negated = BooleanProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()
    conflict = BooleanProperty()
    project = StringProperty()
    value = ValueProperty()
    metadata = JSONProperty()
    author = StringProperty()

    subject_entity = outgoing("SUBJECT", "Entity")
    object_entity = outgoing("OBJECT", "Entity")
    supported_by = outgoing("SUPPORTED_BY", "Claim")
    ended_by = outgoing("ENDED_BY", "Claim")
    previous = outgoing("PREVIOUS", "Fact")


@labelled
class Decision(GraphMemNode):
    text = StringProperty()
    at = TimeProperty()
    reasoning = StringProperty()
    chosen_because = StringProperty()
    project = StringProperty()
    session = StringProperty()
    revoked_at = TimeProperty()
    revoked_because = StringProperty()
    author = StringProperty()

    constraints = outgoing("CONSTRAINED_BY", "Constraint")
    alternatives = outgoing("CONSIDERED", "Alternative")
    outcomes = outgoing("RESULTED_IN", "Outcome")
    supersedes = outgoing("SUPERSEDES", "Decision")
    revisits = outgoing("REVISITS", "Decision")
    task = outgoing("CONCERNS", "Task")
    mentions = outgoing("MENTIONS", "Entity")
    messages = outgoing("DERIVED_FROM", "Message")
    facts = outgoing("DERIVED_FROM", "Fact")


@labelled
class Constraint(GraphMemNode):
    text = StringProperty()
    position = IntegerProperty()


@labelled
class Alternative(GraphMemNode):
    text = StringProperty()
    position = IntegerProperty()
    rejected_because = StringProperty()


@labelled
class Outcome(GraphMemNode):
    text = StringProperty()
    at = TimeProperty()
    success = BooleanProperty()


@labelled
class ToolCall(GraphMemNode):
    text = StringProperty()
    tool = StringProperty()
    args = JSONProperty()
    result = StringProperty()
    error = StringProperty()
    at = TimeProperty()
    call_id = StringProperty()
    project = StringProperty()
    session = StringProperty()

    previous = outgoing("PREVIOUS", "ToolCall")
    messages = outgoing("DERIVED_FROM", "Message")


@labelled
class Block(GraphMemNode):
    label = StringProperty()
    text = StringProperty()
    description = StringProperty()
    limit = IntegerProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()

    previous = outgoing("PREVIOUS", "Block")


@labelled
class Project(GraphMemNode):
    name = StringProperty()

    tasks = outgoing("HAS_TASK", "Task")


@labelled
class Statement(GraphMemNode):
    text = StringProperty()
    category = StringProperty()
    at = TimeProperty()
    valid_to = TimeProperty()
    ended_by = StringProperty()
    retracted_at = TimeProperty()
    project = StringProperty()
    speaker = StringProperty()
    due = TimeProperty()
    lapses_at = TimeProperty()

    sources = outgoing("DERIVED_FROM", "Message")


@labelled
class Task(GraphMemNode):
    text = StringProperty()
    at = TimeProperty()
    completed_at = TimeProperty()
    project = StringProperty()

    subtasks = outgoing("HAS_SUBTASK", "Task")
    depends_on = outgoing("DEPENDS_ON", "Task")


@labelled
class Friendship(GraphMemNode):
    user_id = StringProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()


@labelled
class Event(GraphMemNode):
    name = StringProperty()
    description = StringProperty()
    at = TimeProperty()


@labelled
class Question(GraphMemNode):
    text = StringProperty()
    namespace = StringProperty()
    good = BooleanProperty()
    problem = StringProperty()

    query = outgoing("HAS_CYPHER", "CypherQuery")


@labelled
class CypherQuery(GraphMemNode):
    text = StringProperty()

    questions = incoming("HAS_CYPHER", "Question")


@labelled
class Prompt(GraphMemNode):
    name = StringProperty()

    system_prompt = outgoing("HAS_CURRENT_SYSTEM_PROMPT", "SystemPromptDetails")
    user_prompt = outgoing("HAS_CURRENT_USER_PROMPT", "UserPromptDetails")


@labelled
class SystemPromptDetails(GraphMemNode):
    text = StringProperty()
    version = IntegerProperty()
    parameters = JSONProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()

    previous = outgoing("PREVIOUS", "SystemPromptDetails")
    learned_from = outgoing("LEARNED_FROM", "Feedback")
    feedback = incoming("ABOUT", "Feedback")


@labelled
class UserPromptDetails(GraphMemNode):
    text = StringProperty()
    version = IntegerProperty()
    parameters = JSONProperty()
    valid_from = TimeProperty()
    valid_to = TimeProperty()

    previous = outgoing("PREVIOUS", "UserPromptDetails")
    learned_from = outgoing("LEARNED_FROM", "Feedback")
    feedback = incoming("ABOUT", "Feedback")


@labelled
class Feedback(GraphMemNode):
    text = StringProperty()
    answer = StringProperty()
    question = StringProperty()
    good = BooleanProperty()
    version = IntegerProperty()
    at = TimeProperty()

    system_prompt = outgoing("ABOUT", "SystemPromptDetails")
    user_prompt = outgoing("ABOUT", "UserPromptDetails")


@labelled
class Document(GraphMemNode):
    name = StringProperty()
    at = TimeProperty()
    metadata = JSONProperty()
    version = IntegerProperty()
    project = StringProperty()
    author = StringProperty()

    sections = outgoing("HAS_SECTION", "Section")
    versions = outgoing("HAS_VERSION", "DocumentVersion")


@labelled
class DocumentVersion(GraphMemNode):
    text = StringProperty()
    version = IntegerProperty()
    at = TimeProperty()


@labelled
class Section(GraphMemNode):
    text = StringProperty()
    heading = StringProperty()
    position = IntegerProperty()

    mentions = outgoing("MENTIONS", "Entity")
