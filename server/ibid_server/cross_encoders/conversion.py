"""Downloads a cross-encoder and converts it, once."""

import json
import logging
import tempfile
from pathlib import Path

import onnx
from safetensors.numpy import load_file

from ibid_indexer.embedding.onnx import model_file, runtime
from ibid_indexer.store.database import private_folder
from ibid_server.cross_encoders.bert import Bert
from ibid_server.cross_encoders.deberta import Deberta
from ibid_server.errors import IbidError


def convert(repository: str, target: Path) -> None:
    weights, config = (model_file(repository, name, True) for name in ("model.safetensors", "config.json"))
    settings = json.loads(config.read_bytes())
    encoder = (Bert if settings["model_type"] == "bert" else Deberta)(load_file(weights), settings)
    try:
        private_folder(target.parent)
        _save_in_eight_bits(encoder.model(), encoder.exact_nodes, target)
    except OSError as error:
        raise IbidError(f"{target} cannot be written: {error.strerror}. Free some space there.") from error


def _save_in_eight_bits(model: onnx.ModelProto, exact_nodes: list[str], target: Path) -> None:
    runtime()
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        onnx.save(model, exact)
        logging.disable(logging.WARNING)  # the quantizer gives advice through the root logger
        try:
            # Seven bits keep the products from saturating on processors without VNNI.
            quantize_dynamic(
                exact, small, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_exclude=exact_nodes
            )
        finally:
            logging.disable(logging.NOTSET)
        small.replace(target)
