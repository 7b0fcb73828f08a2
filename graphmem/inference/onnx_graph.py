"""Writing an ONNX graph. It reads one text, as `ids` and `types`, so no result depends on a batch."""

import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from graphmem.inference.embedding import Matrix
from graphmem.inference.model_files import ModelFiles, Unsupported

RUNTIME = "com.microsoft"
"""The domain of onnxruntime's own operators."""
_WEIGHTS = "graphmem.weights"
_PAGE = 4096


class Graph:
    """With `peaks`, the largest input of each channel of each of the `uneven` layers, it is int8."""

    def __init__(self, folder: Path, peaks: Mapping[str, Matrix] | None = None) -> None:
        self._folder, self._peaks, self._count = folder, peaks, 0
        self.uneven: dict[str, str] = {}
        """The input of each layer that widens or narrows. Square ones lose next to nothing to int8."""
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        self._model = onnx.ModelProto(ir_version=8, opset_import=versions)
        (folder / _WEIGHTS).write_bytes(b"")

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node, and returns its output. An input that is no output's name is a constant."""
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        self._model.graph.node.append(helper.make_node(operator, names, [name := self._name()], **attributes))
        return name

    def split(self, value: str, parts: int) -> list[str]:
        names = [self._name() for _ in range(parts)]
        self._model.graph.node.append(helper.make_node("Split", [value], names))
        return names

    def ones(self, kind: int = TensorProto.FLOAT) -> str:
        """One for each token."""
        return self("Cast", self("Equal", "ids", "ids"), to=kind)

    def places(self) -> str:
        """0, 1, 2 and so on, for the tokens."""
        return self("CumSum", self.ones(TensorProto.INT64), 1, exclusive=1)

    def linear(self, name: str, value: str, weight: Matrix, bias: Matrix) -> str:
        wide, narrow = weight.shape
        if wide != narrow:
            self.uneven[name] = value
        if self._peaks is None:
            return self("Add", self("MatMul", value, weight.T), bias)
        if (peaks := self._peaks.get(name)) is not None:
            # int8 has one scale for a whole input, and a few of BERT's channels are many times the rest. So
            # their size moves into the weights. After the activation most channels are seldom lit, and a
            # sample tells only of the very largest.
            usual, share = (0.99, 0.5) if narrow > wide else (0.5, 0.7)
            size = ((peaks / np.quantile(peaks, usual)).clip(min=1) ** share).astype(np.float32)
            value, weight = self("Mul", value, 1 / size), weight * size
        # Per-channel weights of 7 bits stay nearest the original, and cannot overflow on AVX2.
        steps = np.abs(weight).max(axis=1).clip(min=1e-12) / np.float32(64)
        rounded = np.rint(weight.T / steps).astype(np.int8)
        return self("DynamicQuantizeMatMul", value, rounded, steps, "", bias, domain=RUNTIME)

    def adopt(self, files: ModelFiles, file: str) -> str:
        """Starts from a publisher's graph, and returns its tokens' vectors."""
        self._model = onnx.load(str(files.find(file)), load_external_data=False)
        graph = self._model.graph
        stored = {each.value for t in graph.initializer for each in t.external_data if each.key == "location"}
        for name in stored:
            if Path(name).name != name or not (found := files.find(str(PurePosixPath(file).with_name(name)))):
                raise Unsupported(f"its ONNX file needs {name}")
            shutil.copyfile(found, self._folder / name)
        theirs = list(graph.node)
        graph.ClearField("node")
        given = {
            "input_ids": "ids",
            "token_type_ids": "types",
            "attention_mask": self.ones(TensorProto.INT64),
            "position_ids": self.places(),
        }
        constants = {each.name for each in graph.initializer}
        inputs = {each.name: each.type.tensor_type.elem_type for each in graph.input}
        tokens = {"token_embeddings", "last_hidden_state"} & {each.name for each in graph.output}
        if not tokens or inputs.keys() - constants - given.keys():
            raise Unsupported("its ONNX file has unusual inputs or outputs")
        for name in sorted(inputs.keys() & given.keys()):
            graph.node.append(helper.make_node("Cast", [given[name]], [name], to=inputs[name]))
        graph.node.extend(theirs)
        return self("Gather", self("Cast", min(tokens), to=TensorProto.FLOAT), 0)

    def save(self, *outputs: str) -> Path:
        graph = self._model.graph
        graph.name = "graphmem"
        graph.ClearField("input")
        graph.ClearField("output")
        for name in ("ids", "types"):
            graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]))
        graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs)
        (self._folder / "model.onnx").write_bytes(self._model.SerializeToString())
        return self._folder / "model.onnx"

    def _name(self) -> str:
        self._count += 1
        return f"graphmem.{self._count}"

    def _constant(self, array: Any) -> str:
        name = self._name()
        if array.nbytes < 16 * _PAGE:
            self._model.graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        # Outside the graph they may pass 2 GB, and are mapped, so only the words in use take memory.
        with (self._folder / _WEIGHTS).open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": _WEIGHTS, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        tensor = self._model.graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return name
