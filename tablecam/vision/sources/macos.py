"""What macOS allows only on the main thread: noticing a new camera, and asking the user's permission."""

import sys
import threading
import time
from importlib import import_module

from tablecam.errors import InputError

ASKING = "macOS is asking whether tablecam may use the camera. Choose Allow."
DENIED = (
    "macOS does not let tablecam use the camera. In System Settings > Privacy & Security > Camera, "
    "switch on your terminal, and start tablecam again."
)

_NOT_DETERMINED, _AUTHORIZED = 0, 3  # of AVAuthorizationStatus

_permission_wanted = threading.Event()
_permission_requested = threading.Event()


def check_permission() -> None:
    """Raise `InputError` unless a camera may be opened. OpenCV would ask from the wrong thread, and fail."""
    if not _is_macos():
        return
    avfoundation = import_module("AVFoundation")
    status = avfoundation.AVCaptureDevice.authorizationStatusForMediaType_(avfoundation.AVMediaTypeVideo)
    if status == _NOT_DETERMINED:
        _permission_wanted.set()
        raise InputError(ASKING)
    if status != _AUTHORIZED:
        raise InputError(DENIED)


def idle_main_thread(seconds: float) -> None:
    """Sleep. On macOS, meanwhile turn the main run loop, which keeps the list of cameras up to date."""
    until_s = time.monotonic() + seconds
    if _is_macos():
        avfoundation = import_module("AVFoundation")
        if _permission_wanted.is_set() and not _permission_requested.is_set():
            _permission_requested.set()
            avfoundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
                avfoundation.AVMediaTypeVideo, lambda _granted: None
            )
        until = avfoundation.NSDate.dateWithTimeIntervalSinceNow_(seconds)
        avfoundation.NSRunLoop.mainRunLoop().runUntilDate_(until)
    # A run loop with nothing to watch returns at once.
    time.sleep(max(0.0, until_s - time.monotonic()))


def _is_macos() -> bool:
    return sys.platform == "darwin"
