"""Signing users in by graphmem's own keys. Any other handler will do: its identity becomes the user's id."""

import asyncio
from typing import Any

from langgraph_sdk import Auth

from graphmem import GraphMemory
from graphmem.mcp import Keys

auth, keys = Auth(), Keys(GraphMemory())


@auth.authenticate
async def signed_in(authorization: str | None) -> Auth.types.MinimalUserDict:
    key = await asyncio.to_thread(keys.check, (authorization or "").removeprefix("Bearer "))
    if key is None or key.user_id is None or key.project or key.read_only:
        raise Auth.exceptions.HTTPException(401, "This needs a key to all of one user's memory.")
    return {"identity": key.user_id}


@auth.on.threads
async def own_threads_only(ctx: Auth.types.AuthContext, value: Any) -> Auth.types.FilterType:
    value.setdefault("metadata", {})["owner"] = ctx.user.identity
    return {"owner": ctx.user.identity}
