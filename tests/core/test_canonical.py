from rereview_core.canonical import canonical_json, sha256_hex


def test_signed_bytes_keep_their_spelling():
    value = {"b": [2**70, 1e-7, None], "a": "é\x1f\udcff"}
    spelled = '{"a":"é\\u001f\\udcff","b":[1180591620717411303424,1e-07,null]}'
    assert canonical_json(value) == spelled.encode()
    assert sha256_hex(b"abc").startswith("ba7816bf8f01cfea")
