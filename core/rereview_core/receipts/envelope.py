"""A receipt: a binding, and around it the signature, the signer and the anchor."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from rereview_core.canonical import Json, canonical_json
from rereview_core.log.signing import SigningKey, signature_holds
from rereview_core.receipts.bindings import digest
from rereview_core.receipts.public_keys import from_pem, to_pem
from rereview_core.receipts.stored_json import read_object

_ENVELOPE = ("signature", "signer_public_key_pem", "journal_entry_hash")
# The last character has four spare bits, which a lax decoder would let anyone change.
_SIGNATURE = re.compile("[A-Za-z0-9_-]{85}[AQgw]")


class Receipt(NamedTuple):
    """`anchor` is the `entry_hash` of its row in the spine."""

    binding: Json
    signature: bytes
    signer: bytes
    anchor: str

    @property
    def content_hash(self) -> str:
        return digest(canonical_json(self.binding))

    def signature_holds(self) -> bool:
        return signature_holds(self.signer, canonical_json(self.binding), self.signature)

    def as_json(self) -> Json:
        signature = urlsafe_b64encode(self.signature).decode().rstrip("=")
        envelope = zip(_ENVELOPE, (signature, to_pem(self.signer), self.anchor), strict=True)
        return self.binding | dict(envelope)

    def as_bytes(self) -> bytes:
        return canonical_json(self.as_json())


def sign_receipt(binding: Json, key: SigningKey, anchor: str) -> Receipt:
    return Receipt(binding, key.sign(canonical_json(binding)), key.public, anchor)


def read_receipt(data: bytes) -> Receipt:
    """The binding is all but the envelope, so an added field breaks the signature.

    Raises ValueError, which says what is wrong.
    """
    binding = read_object(data)
    for name in _ENVELOPE:
        if not isinstance(binding.get(name), str) or not binding[name]:
            raise ValueError(f"it has no {name}")
    encoded, pem, anchor = (binding.pop(name) for name in _ENVELOPE)
    signer = from_pem(pem)
    if signer is None or pem.replace("\r\n", "\n") != to_pem(signer):
        raise ValueError("its signer is not an Ed25519 public key")
    if not _SIGNATURE.fullmatch(encoded):
        raise ValueError("its signature is not 64 bytes in base64url")
    return Receipt(binding, urlsafe_b64decode(encoded + "=="), signer, anchor)
