"""Still pictures as phones and cameras save them, turned upright and within stated limits."""

import io
import struct
import warnings
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from tablecam.errors import InputError
from tablecam.vision.arrays import Picture

MAX_PICTURE_BYTES = 50_000_000
MAX_PICTURE_PIXELS = 65_000_000
MIN_SIDE_PX = 16

DECODING_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)
JPEG_END = b"\xff\xd9"
JPEG_FILLER = b"\xff\x00" * 8
"""Lets the decoder read ahead past the last block of a JPEG that has no end marker, but no further."""

# Pillow knows more formats, but some of those it would hand to other programs.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "GIF", "PPM", "WEBP", "AVIF", "HEIF")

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


def is_picture(path: Path) -> bool:
    """Whether a file holds a still picture, whatever its name says."""
    try:
        _open(path).close()
    except UnidentifiedImageError:
        return False
    except (Image.DecompressionBombError, *DECODING_ERRORS):
        pass  # It is one, and reading it will name the fault.
    return True


def decode_picture(content: bytes, name: str) -> Picture:
    """The pixels of a picture file, after its EXIF rotation. `name` is for messages."""
    if not content:
        raise InputError(f"{name} is empty. Copy or take the picture again.")
    if len(content) > MAX_PICTURE_BYTES:
        raise InputError(f"{name} is larger than {MAX_PICTURE_BYTES // 1_000_000} MB. Save it as a JPEG.")
    try:
        with _open(io.BytesIO(content)) as header:
            check_size(*header.size, name)
            # Some phones leave out the end marker.
            filler = JPEG_FILLER if header.format in ("JPEG", "MPO") else b""
        with _open(io.BytesIO(content + filler)) as image:
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(_rgb(image), cv2.COLOR_RGB2BGR)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels(name, MAX_PICTURE_PIXELS) from None
    except UnidentifiedImageError:
        heic = "HEIC, " if "HEIF" in Image.OPEN else ""
        raise InputError(
            f"{name} is not a picture, or is cut short. Use a whole JPEG, PNG, {heic}WebP, TIFF or BMP file."
        ) from None
    except DECODING_ERRORS:
        raise InputError(f"{name} is cut short or damaged. Copy or take the picture again.") from None


def check_size(width: int, height: int, name: str, most_pixels: int = MAX_PICTURE_PIXELS) -> None:
    if width * height > most_pixels:
        raise _too_many_pixels(name, most_pixels)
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


def _open(file: Path | io.BytesIO) -> Image.Image:
    with suppress(UnidentifiedImageError):
        return Image.open(file, formats=["JPEG", "PNG"])
    _register_rarer_formats()
    return Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])


@cache
def _register_rarer_formats() -> None:
    """Not before they are needed: they load slowly, and pillow-heif's wheels are under the GPL."""
    Image.init()
    with suppress(ImportError):  # It has no wheel for 32-bit Windows.
        import_module("pillow_heif").register_heif_opener()


def _too_many_pixels(name: str, most_pixels: int) -> InputError:
    return InputError(
        f"{name} has more than {most_pixels // 1_000_000} megapixels. Take it at a lower resolution."
    )
