"""An agent for LangGraph's server, which brings its own checkpointer and store."""

import os

from langchain.agents import create_agent
from langchain.chat_models import init_chat_model

from graphmem import GraphMemory
from graphmem.langgraph import MemoryMiddleware, memory_tools

memory = GraphMemory()
model = init_chat_model(os.environ.get("MODEL", "ollama:qwen3"))
agent = create_agent(model, memory_tools(memory), middleware=[MemoryMiddleware(memory)])
