"""Still pictures as phones and cameras save them, turned upright and within stated limits."""

import io
import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture

MAX_PICTURE_BYTES = 50_000_000
MAX_PICTURE_PIXELS = 65_000_000
MIN_SIDE_PX = 16

_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"BM", b"II*\0", b"MM\0*", b"GIF8", b"P5", b"P6")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)

# Pillow warns of odd metadata, which is harmless, and of huge pictures, which are refused here anyway.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_picture(path: Path) -> Picture:
    return decode_picture(read_start(path, MAX_PICTURE_BYTES + 1), str(path))


def read_start(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name and folder.") from None


def is_picture(start: bytes) -> bool:
    """Whether a file's first 12 bytes are those of a still picture, whatever its name says."""
    return start.startswith(_SIGNATURES) or start[8:12] in (b"WEBP", b"avif", *_HEIF_BRANDS)


def decode_picture(content: bytes, name: str) -> Picture:
    """The pixels of a picture file, after its EXIF rotation. `name` is for messages."""
    if not content:
        raise InputError(f"{name} is empty. Copy or take the picture again.")
    if len(content) > MAX_PICTURE_BYTES:
        raise InputError(f"{name} is larger than {MAX_PICTURE_BYTES // 1_000_000} MB. Save it as a JPEG.")
    if not is_picture(content[:12]):
        raise InputError(f"{name} is not a picture. Use a JPEG, PNG, HEIC, WebP, TIFF or BMP file.")
    if content[8:12] in _HEIF_BRANDS:
        _enable_heif(name)
    try:
        with Image.open(io.BytesIO(content)) as image:
            check_size(*image.size, name)
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(_rgb(image), cv2.COLOR_RGB2BGR)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels(name) from None
    except (UnidentifiedImageError, *_DECODING_ERRORS):
        raise InputError(f"{name} is cut short or damaged. Copy or take the picture again.") from None


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PICTURE_PIXELS:
        raise _too_many_pixels(name)
    if min(width, height) < MIN_SIDE_PX:
        raise InputError(f"{name} has only {width} × {height} pixels. Use the full-size picture.")


def shrink(picture: Picture, longest_side_px: int) -> Picture:
    """The picture, made smaller if it has a longer side than that."""
    scale = longest_side_px / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def encode_jpeg(picture: Picture, quality: int = 78) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _rgb(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _enable_heif(name: str) -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise InputError(f"{name} is a HEIC picture. Install pillow-heif, or save it as a JPEG.") from None
    register_heif_opener()


def _too_many_pixels(name: str) -> InputError:
    return InputError(
        f"{name} has more than {MAX_PICTURE_PIXELS // 1_000_000} megapixels. Take it at a lower resolution."
    )
