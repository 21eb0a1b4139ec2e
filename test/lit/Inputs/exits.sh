# usage: exits.sh STATUS COMMAND... Merges the command's two outputs, and checks its exit status.
expected=$1
shift
"$@" 2>&1
actual=$?
if [[ $actual != "$expected" ]]; then
  echo "expected exit status $expected, not $actual, from: $*" >&2
  exit 1
fi
