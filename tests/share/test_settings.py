"""Nothing here connects: these are the settings that a connection would get."""

import os

import pytest
from support.s3 import keys_of

from ibid_indexer.errors import IbidError
from ibid_indexer.share.options import parse_options, s3_settings
from ibid_indexer.share.storage import Storage

LOCAL = {"endpoint": "http://127.0.0.1:1", "region": "us-east-1"}


def test_without_keys_nothing_is_tried_and_instance_metadata_is_off(monkeypatch):
    monkeypatch.delenv("AWS_EC2_METADATA_DISABLED")
    with pytest.raises(IbidError, match="no S3 keys in the environment"):
        s3_settings(LOCAL)
    assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"


def test_a_profile_gets_its_own_keys_and_not_the_environments_token(monkeypatch):
    for name, value in (keys_of("other") | {"aws_session_token": "others-token"}).items():
        monkeypatch.setenv(name.upper(), value)
    assert s3_settings(LOCAL)["aws_session_token"] == "others-token"
    assert (
        s3_settings(LOCAL | {"profile": "ann"}).items()
        >= (keys_of("ann") | {"aws_session_token": ""}).items()
    )
    assert s3_settings(LOCAL | {"credentials": "none"})["aws_skip_signature"] == "true"
    with pytest.raises(IbidError, match="no S3 keys in the AWS profile eve"):
        s3_settings(LOCAL | {"profile": "eve"})


def test_a_broken_credentials_file_is_not_quoted(tmp_path):
    (tmp_path / "credentials").write_text("swordfish\n")
    with pytest.raises(IbidError, match="is not an INI file") as error:
        s3_settings(LOCAL)
    assert "swordfish" not in str(error.value)


def test_plain_http_beyond_loopback_has_to_be_asked_for():
    options = {"endpoint": "http://s3.invalid", "profile": "ann"}
    with pytest.raises(IbidError, match="not encrypted"):
        s3_settings(options)
    assert s3_settings(options | {"allow_http": "true"})["allow_http"] == "true"
    assert s3_settings(options | {"endpoint": "https://s3.invalid"})["allow_http"] == "false"


def test_encryption_settings_pass_through():
    options = dict(
        parse_options(["profile=ann", "sse=aws:kms", "sse_kms_key_id=alias/ibid", "sse_bucket_key=true"])
    )
    expected = {"aws_server_side_encryption": "aws:kms", "aws_sse_kms_key_id": "alias/ibid"}
    assert s3_settings(LOCAL | options).items() >= (expected | {"aws_sse_bucket_key_enabled": "true"}).items()


@pytest.mark.parametrize(
    "setting",
    [
        "secret=swordfish",
        "endpoint=https://me:swordfish@s3.invalid",
        "timeout=0",
        "sse=yes",
        "sse_kms_key_id=k",
    ],
)
def test_a_wrong_option_is_named_without_its_value(setting):
    with pytest.raises(IbidError, match=f"`{setting.partition('=')[0]}`") as error:
        parse_options([setting])
    assert "swordfish" not in str(error.value)


@pytest.mark.parametrize(
    "location", ["", "s3://", "s3://me:swordfish@bucket", "s3://b/x?y", "db://x", "gs://x"]
)
def test_only_folders_and_s3_are_stores(location):
    with pytest.raises(IbidError, match="no store's address"):
        Storage(location)


def test_a_folder_does_not_pretend_to_encrypt(tmp_path):
    with pytest.raises(IbidError, match="`sse` does nothing for a folder"):
        Storage(str(tmp_path), [("sse", "AES256")])
