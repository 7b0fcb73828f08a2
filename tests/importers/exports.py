"""Small histories in each format."""

import json

TALK = [("user", "I live in Ghent."), ("assistant", "A fine town."), ("user", "I moved to Porto.")]
MARCH = 1709283600  # 2024-03-01T09:00Z
DAY = 86_400


def saved(folder, content, name="history"):
    path = folder / name
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def json_lines(*records):
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in records)


def openai(talk=TALK, **more):
    return {"messages": [{"role": role, "content": text} for role, text in talk], **more}


def chatgpt():
    """The last turn was edited: Oslo is on the branch that was left."""

    def node(key, parent, role, text, day):
        content = {"content_type": "text", "parts": [text]}
        message = {
            "id": key * 20,
            "author": {"role": role},
            "create_time": MARCH + day * DAY,
            "content": content,
        }
        return key, {"parent": parent, "message": message}

    nodes = [
        ("root", {"parent": None, "message": None}),
        node("a", "root", *TALK[0], 0),
        node("b", "a", *TALK[1], 0),
        node("c", "b", *TALK[2], 30),
        node("d", "b", "user", "I moved to Oslo.", 31),
    ]
    return [{"id": "talk-1", "title": "Homes", "mapping": dict(nodes), "current_node": "c"}]


def mem0(*users):
    memories = [
        {"id": f"{user}-0000-0000-0000", "memory": f"Keeps a canoe named {user}", "user_id": user}
        | {"created_at": "2024-03-01T01:00:00-08:00", "updated_at": None, "metadata": {"topic": "boats"}}
        for user in users
    ]
    return {"results": memories}
