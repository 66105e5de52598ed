import json

from ibid_server.models.leftovers import remove_leftovers

CONFIG, WEIGHTS, UNUSED = (f"sha256-{digit * 64}" for digit in "abc")


def blobs_left(store, manifest):
    (store / "manifests/host/library/model").mkdir(parents=True)
    (store / "manifests/host/library/model/latest").write_text(manifest)
    (store / "blobs").mkdir()
    for name in [CONFIG, WEIGHTS, UNUSED, f"{UNUSED}-partial"]:
        (store / "blobs" / name).touch()
    remove_leftovers(store)
    return {path.name for path in (store / "blobs").iterdir()}


def test_a_models_blobs_and_an_unfinished_download_stay(tmp_path):
    config, weights = ({"digest": name.replace("-", ":")} for name in (CONFIG, WEIGHTS))
    manifest = json.dumps({"config": config, "layers": [weights]})
    assert blobs_left(tmp_path, manifest) == {CONFIG, WEIGHTS, f"{UNUSED}-partial"}


def test_nothing_goes_when_a_manifest_is_damaged(tmp_path):
    assert len(blobs_left(tmp_path, "{")) == 4
