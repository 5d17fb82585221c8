"""This holds all that needs `cryptography`, which costs memory and so is imported on first use."""

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import jwt

_CURVE = ec.SECP256R1()


def new_key() -> tuple[bytes, bytes]:
    """Make a signing key, and give its private and public halves."""
    key = ec.generate_private_key(_CURVE)
    public = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return key.private_numbers().private_value.to_bytes(32), public


def is_public_key(point: bytes) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, point)
    except ValueError:
        return False
    return len(point) == 65


def encrypted(payload: bytes, p256dh: bytes, auth: bytes) -> bytes:
    """Encrypt a payload so that only the browser with these keys can read it."""
    once = ec.generate_private_key(_CURVE)
    return bytes(http_ece.encrypt(payload, private_key=once, dh=p256dh, auth_secret=auth))


def signed(claims: dict[str, str | int], private: bytes) -> str:
    """Give the token by which a push service knows that a push is from this server."""
    return str(jwt.sign(claims, ec.derive_private_key(int.from_bytes(private), _CURVE)))
