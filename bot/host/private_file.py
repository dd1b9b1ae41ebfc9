"""Writing a file that only the current user can read."""

import ctypes
import os
import sys
import tempfile
from pathlib import Path


def write_private(path: Path, data: bytes) -> bool:
    """Replace the file in one step. Return whether it is private, which it cannot be on a disk without permissions."""
    path = path.resolve()  # keep a symbolic link
    descriptor, name = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            private = _restrict(draft)
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return private


if sys.platform == "win32":
    _CURRENT_PROCESS_TOKEN = ctypes.c_void_p(-4)
    _TOKEN_USER = 1
    _DACL = 4
    _PERSISTENT_ACLS = 8

    def _restrict(path: Path) -> bool:
        """Replace the inherited access list with one entry for the current user. Windows ignores a file's mode."""
        security, kernel = ctypes.WinDLL("advapi32"), ctypes.WinDLL("kernel32")
        user = (ctypes.c_void_p * 32)()  # a TOKEN_USER, which starts with a pointer to the user's SID
        size, features, sid, descriptor = ctypes.c_ulong(), ctypes.c_ulong(), ctypes.c_wchar_p(), ctypes.c_void_p()
        try:
            return bool(
                security.GetTokenInformation(
                    _CURRENT_PROCESS_TOKEN, _TOKEN_USER, user, ctypes.sizeof(user), ctypes.byref(size)
                )
                and security.ConvertSidToStringSidW(ctypes.c_void_p(user[0]), ctypes.byref(sid))
                and security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
                    f"D:P(A;;FA;;;{sid.value})", 1, ctypes.byref(descriptor), None
                )
                and security.SetFileSecurityW(str(path), _DACL, descriptor)
                and kernel.GetVolumeInformationW(path.anchor, None, 0, None, None, ctypes.byref(features), None, 0)
                and features.value & _PERSISTENT_ACLS
            )
        finally:
            kernel.LocalFree(sid)
            kernel.LocalFree(descriptor)

else:

    def _restrict(path: Path) -> bool:
        return path.stat().st_mode & 0o077 == 0  # mkstemp has asked for mode 600
