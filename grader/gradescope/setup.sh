#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
root=${AUTOGRADER_ROOT:-${here%/source}}
version=$(cat "$root/source/python-version")
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv libseccomp2
fi
python3 -m venv "$installer"
"$installer/bin/pip" install --quiet "pip>=22.3"

# The exercises were compiled by this version of Python, whichever one the image has.
# The system's comes first, since an unprivileged user must be able to read it.
python=
for candidate in "/usr/bin/python$version" "python$version"; do
    if "$candidate" -c '' 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    "$installer/bin/pip" install --quiet uv
    export UV_PYTHON_INSTALL_DIR=$root/runtime/python
    "$installer/bin/uv" python install "$version"
    python=$("$installer/bin/uv" python find --system "$version")
fi

"$python" -m venv --clear --without-pip "$root/runtime/packages"
"$installer/bin/pip" --python "$root/runtime/packages/bin/python" \
    install --quiet --requirement "$root/source/requirements.txt"

AUTOGRADER_ROOT=$root bash "$root/source/run_autograder" --prove
