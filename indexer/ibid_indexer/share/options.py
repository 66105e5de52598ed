"""What a user can say about a store, and how that and their AWS settings become LanceDB's options.

No option is secret, so all may be saved with a source.
"""

import configparser
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ibid_indexer.config import is_loopback
from ibid_indexer.errors import IbidError

Options = tuple[tuple[str, str], ...]

_BOOLEAN = ("true|false", "true or false")
_VALUES = {
    "endpoint": (
        r"https?://[\w.:\[\]-]+(/[\w./-]*)?",
        "a URL without a login, such as https://s3.example.org",
    ),
    "region": (r"[\w-]+", "a region, such as eu-west-1"),
    "profile": (r"\S.*", "the name of an AWS profile"),
    "credentials": ("keys|chain|none", "keys, chain or none"),
    "allow_http": _BOOLEAN,
    "timeout": (r"(?=.*[1-9])[0-9]{1,3}(\.[0-9]+)?", "a number of seconds, above 0 and below 1000"),
    "sse": ("AES256|aws:kms|aws:kms:dsse", "AES256, aws:kms or aws:kms:dsse"),
    "sse_kms_key_id": (r"[\w:/-]+", "a KMS key's id, alias or ARN"),
    "sse_bucket_key": _BOOLEAN,
}
OPTIONS = tuple(_VALUES)
Settings = Mapping[str, str]

_KEYS = ("aws_access_key_id", "aws_secret_access_key")
_ENCRYPTION = {
    "sse": "aws_server_side_encryption",
    "sse_kms_key_id": "aws_sse_kms_key_id",
    "sse_bucket_key": "aws_sse_bucket_key_enabled",
}
_PATIENCE = {"connect_timeout": "3s", "client_max_retries": "2", "client_retry_timeout": "20"}


def parse_options(settings: Iterable[str]) -> Options:
    """Reads `KEY=VALUE`s."""
    pairs = (setting.partition("=") for setting in settings)
    return checked_options((key.strip(), value.strip()) for key, _, value in pairs)


def checked_options(pairs: Iterable[tuple[str, str]]) -> Options:
    """No message repeats a value, which may be a secret in the wrong place."""
    options = dict(pairs)
    for key, value in options.items():
        if key not in _VALUES:
            raise IbidError(f"A store has no option `{key}`. The options are {', '.join(OPTIONS)}.")
        if not re.fullmatch(_VALUES[key][0], value, re.ASCII):
            raise IbidError(f"The option `{key}` has a wrong value. Set it to {_VALUES[key][1]}.")
    if "sse_kms_key_id" in options and "kms" not in options.get("sse", ""):
        raise IbidError("The option `sse_kms_key_id` alone encrypts nothing. Add sse=aws:kms.")
    if "profile" in options and options.get("credentials", "keys") != "keys":
        raise IbidError("The option `profile` goes with credentials=keys only. Set AWS_PROFILE instead.")
    return tuple(sorted(options.items()))


def s3_settings(options: Settings) -> dict[str, str]:
    """Read afresh for each use, so that changed keys count at once."""
    # Left alone, the AWS SDK inside LanceDB asks the instance metadata address for keys and a region.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    profile = _profile(options.get("profile") or os.environ.get("AWS_PROFILE") or "default")
    encryption = {name: options[key] for key, name in _ENCRYPTION.items() if key in options}
    return _PATIENCE | _address(options, profile) | _credentials(options, profile) | encryption


def _address(options: Settings, profile: Settings) -> dict[str, str]:
    endpoint = (
        options.get("endpoint")
        or _variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
        or profile.get("endpoint_url")
    )
    region = options.get("region") or _variable("AWS_REGION", "AWS_DEFAULT_REGION") or profile.get("region")
    if not endpoint:
        return {"aws_region": region} if region else {}
    in_clear = not endpoint.lower().startswith("https:")
    if in_clear and not is_loopback(endpoint) and options.get("allow_http") != "true":
        raise IbidError("The S3 endpoint is not encrypted. Use https://, or add the option allow_http=true.")
    return {
        "aws_endpoint": endpoint,
        "aws_endpoint_url_s3": endpoint,
        "aws_region": region or "us-east-1",
        "allow_http": str(in_clear).lower(),
    }


def _credentials(options: Settings, profile: Settings) -> dict[str, str]:
    if options.get("credentials") == "chain":
        return {}
    if options.get("credentials") == "none":
        # Keys that sign nothing keep LanceDB from looking for others.
        return dict.fromkeys(_KEYS, "none") | {"aws_skip_signature": "true"}
    names = (*_KEYS, "aws_session_token")
    variables = {name: os.environ.get(name.upper(), "") for name in names}
    for keys in [profile] if "profile" in options else [variables, profile]:
        if all(map(keys.get, _KEYS)):
            # Unless it is overridden, LanceDB sends the environment's token along with a profile's keys.
            return {name: keys.get(name, "") for name in names if keys.get(name) or variables[name]}
    where = f"the AWS profile {options['profile']}" if "profile" in options else "the environment or ~/.aws"
    raise IbidError(
        f"There are no S3 keys in {where}. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
        "name a profile that has keys, or add the option credentials=chain for SSO and roles."
    )


def _profile(name: str) -> dict[str, str]:
    config = _section("AWS_CONFIG_FILE", "config", name if name == "default" else f"profile {name}")
    return config | _section("AWS_SHARED_CREDENTIALS_FILE", "credentials", name)


def _section(variable: str, usual_name: str, section: str) -> dict[str, str]:
    file = Path(os.environ.get(variable) or f"~/.aws/{usual_name}").expanduser()
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read(file, "utf-8-sig")
    except (configparser.Error, UnicodeError):
        # The parser's own message quotes the line, which may hold a key.
        raise IbidError(f"{file} is not an INI file in UTF-8. Correct it.") from None
    return dict(parser[section]) if parser.has_section(section) else {}


def _variable(*names: str) -> str | None:
    return next(filter(None, map(os.environ.get, names)), None)
