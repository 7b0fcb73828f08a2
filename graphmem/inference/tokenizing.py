"""A model's tokenizer, set up as transformers would."""

from typing import Any

from tokenizers import BertWordPieceTokenizer, Tokenizer, normalizers, pre_tokenizers

from graphmem.inference.model_files import ModelFiles, Unsupported


def read_tokenizer(files: ModelFiles, folder: str, *, lower_case: bool) -> Any:
    config = files.json(f"{folder}/tokenizer_config.json")
    named = config.get("tokenizer_class") or files.json(f"{folder}/config.json").get("model_type", "")
    family = named.lower().replace("-", "").removesuffix("fast").removesuffix("tokenizer")
    is_bert = family in ("bert", "distilbert")
    if file := files.find(f"{folder}/tokenizer.json"):
        tokenizer = Tokenizer.from_file(str(file))
    elif is_bert and (file := files.find(f"{folder}/vocab.txt")):
        tokenizer = Tokenizer.from_str(BertWordPieceTokenizer(str(file)).to_str())
    else:
        raise Unsupported("it has no tokenizer.json")
    if is_bert:
        # Where the two files disagree, transformers follows this one.
        tokenizer.normalizer = normalizers.BertNormalizer(
            handle_chinese_chars=config.get("tokenize_chinese_chars", True),
            strip_accents=config.get("strip_accents"),
            lowercase=config.get("do_lower_case", True),
        )
    elif family == "xlmroberta":
        # Otherwise a space at the end is a token.
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )
    if lower_case:
        steps = [normalizers.Lowercase(), *([tokenizer.normalizer] if tokenizer.normalizer else [])]
        tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
