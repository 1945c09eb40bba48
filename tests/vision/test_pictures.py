import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tablecam.errors import InputError
from tablecam.vision.pictures import MAX_PICTURE_BYTES, decode_picture, read_picture

pillow_heif.register_heif_opener()
pytestmark = pytest.mark.filterwarnings("ignore:Corrupt EXIF", "ignore:Image size")

UPRIGHT = Image.new("RGB", (96, 64), "white")
UPRIGHT.paste("red", (0, 0, 32, 32))
STORED_FOR_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    6: Image.Transpose.ROTATE_90,
    8: Image.Transpose.ROTATE_270,
}


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def is_upright(bgr):
    return bgr.shape == (64, 96, 3) and np.allclose(
        [bgr[8, 8], bgr[50, 80]], [(0, 0, 255), (255,) * 3], atol=12
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "HEIF"])
def test_each_format_is_read_and_a_truncated_file_is_refused(kind):
    content = saved(UPRIGHT, kind)

    assert is_upright(decode_picture(content, "photo"))
    for kept in (13, len(content) // 2, len(content) * 3 // 4):
        with pytest.raises(InputError, match=r"photo .*is cut short"):
            decode_picture(content[:kept], "photo")


def test_a_jpeg_without_its_end_marker_is_whole():
    assert is_upright(decode_picture(saved(UPRIGHT, "JPEG")[:-2], "photo"))


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_FOR_ORIENTATION)
def test_a_phone_picture_is_turned_upright_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(UPRIGHT.transpose(STORED_FOR_ORIENTATION[orientation]), kind, exif=exif.tobytes())

    assert is_upright(decode_picture(content, "photo"))


@pytest.mark.parametrize(
    ("image", "kind", "grey"),
    [
        (Image.fromarray(np.full((20, 20), 0x8000, np.uint16)), "PNG", 128),
        (Image.new("RGBA", (20, 20), (0, 0, 0, 0)), "PNG", 255),
        (Image.new("CMYK", (20, 20), (0, 0, 0, 255)), "JPEG", 0),
        (Image.new("1", (20, 20), 1), "PNG", 255),
    ],
    ids=["16-bit", "transparent", "CMYK", "1-bit"],
)
def test_other_kinds_of_pixel_become_plain_colour(image, kind, grey):
    assert np.array_equal(decode_picture(saved(image, kind), "scan"), np.full((20, 20, 3), grey))


@pytest.mark.parametrize("side", [9_000, 12_000, 60_000])
def test_a_huge_picture_is_refused_by_its_header(side):
    png = saved(UPRIGHT, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]

    with pytest.raises(InputError, match="more than 65 megapixels"):
        decode_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], "huge")


def test_what_is_no_picture_is_named(tmp_path):
    for content, message in [
        (b"", "is empty"),
        (b"%PDF-1.7", "is not a picture"),
        (saved(Image.new("L", (1, 1)), "PNG"), "only 1 × 1 pixels"),
        (bytes(MAX_PICTURE_BYTES + 1), "larger than 50 MB"),
    ]:
        with pytest.raises(InputError, match=message):
            decode_picture(content, "upload")
    with pytest.raises(InputError, match="Cannot read"):
        read_picture(tmp_path / "missing.jpg")
