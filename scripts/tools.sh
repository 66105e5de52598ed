# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts. Each need_* function finds a tool, or installs it, and names it in a variable.
# Tools go into .venv/ and .cache/. Only pip and Chromium come from apt-get, as root; CHROMIUM names another.
# Written for the bash 3.2 that macOS has.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=$root/.cache
extension=$root/vscode-extension
bin=$root/.venv/bin

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*" && exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

need_uv() {
  uv=$(command -v uv) && "$uv" --version >/dev/null 2>&1 && return
  uv=$cache/uv/bin/uv
  [ -x "$uv" ] && return
  has python3 || fail "Python 3 is missing. Install it, or install uv, and run this again."
  python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
  say "Installing uv into $cache/uv"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target "$cache/uv" uv >&2
}

# Its arguments go to `uv sync`, which finds or fetches a Python within the project's bounds.
need_python() {
  need_uv
  [ -x "$bin/ibid" ] || say "Installing ibid into $root/.venv"
  VIRTUAL_ENV='' UV_PROJECT_ENVIRONMENT=$root/.venv "$uv" sync --project "$root" --locked --quiet "$@"
}

# 20.19 is the oldest Node that ESLint runs on.
need_node() {
  local recent='const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)'
  has npm && node -e "$recent" 2>/dev/null && return
  conda_install "$cache/node" nodejs=22
  export PATH=$cache/node/bin:$PATH
}

need_node_modules() {
  need_node
  [ "$extension/node_modules/.package-lock.json" -nt "$extension/package-lock.json" ] && return
  # `npm ci` empties the folder, and a linked one is another checkout's.
  [ -L "$extension/node_modules" ] && return
  say "Installing the extension's build tools into $extension/node_modules"
  (cd "$extension" && npm ci --no-audit --no-fund --loglevel=error >&2)
}

need_vsix() {
  need_uv
  need_node_modules
  vsix=$extension/ibid.vsix
  UV=$uv "$bin/python" "$root/scripts/package_extension.py" >/dev/null
}

# An array, since the package's own launcher breaks on a path with a space.
need_code_server() {
  conda_install "$cache/code-server" code-server=4.114
  code_server=("$cache/code-server/bin/node" "$cache/code-server/share/code-server/out/node/entry.js")
}

need_actionlint() {
  conda_install "$cache/actionlint" actionlint=1.7
  actionlint=$cache/actionlint/bin/actionlint
}

need_chromium() {
  find_chromium && return
  apt_install chromium
  find_chromium || fail "Chromium was not found. Set CHROMIUM to the path of a Chromium or Chrome program."
}

find_chromium() {
  local name
  for name in "${CHROMIUM:-chromium}" google-chrome chromium-browser \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    chromium=$(command -v "$name") && return
  done
  return 1
}

# The mark is written last, so an interrupted installation is repeated.
conda_install() {
  [ "$(cat "$1/installed" 2>/dev/null)" = "$2" ] && return
  "$bin/python" "$root/scripts/conda_install.py" "$1" "$2"
  echo "$2" >"$1/installed"
}

# The one kind of installation that leaves the checkout. Anyone but root is told the command instead.
apt_install() {
  has apt-get || fail "$1 is missing. Install it, and run this again."
  [ "$(id -u)" = 0 ] || fail "$1 is missing. Run \`sudo apt-get install $1\`, then this again."
  say "Installing $1 with apt-get"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$1" >/dev/null
}
