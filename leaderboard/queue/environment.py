"""The variables that a job's process gets: a list of what may pass, since none could name every secret."""

import os
from pathlib import Path

_PASSED = {
    *("PATH", "HOME", "USER", "LANG", "LC_ALL", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH", "PYTHONPATH"),
    *("SYSTEMROOT", "USERPROFILE", "USERNAME", "LOCALAPPDATA", "TEMP", "PYTHONDONTWRITEBYTECODE"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"),
    *("HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_XET"),
    *("HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT", "MWP_DATA_DIR", "MWP_CACHE_DIR", "MWP_OFFLINE"),
    *("OMP_NUM_THREADS", "MKL_NUM_THREADS", "CUDA_VISIBLE_DEVICES"),
}


def job_environment() -> dict[str, str]:
    passed = {name: value for name, value in os.environ.items() if name.upper() in _PASSED}
    package_root = str(Path(__file__).parents[2])  # on a Space the project is not installed
    return passed | {
        "PYTHONPATH": os.pathsep.join(filter(None, [package_root, passed.get("PYTHONPATH")])),
        "HF_TOKEN_PATH": os.devnull,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
