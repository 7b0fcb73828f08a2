"""A model's tools. A class is a tool: its fields are the arguments, and its docstring the purpose."""
