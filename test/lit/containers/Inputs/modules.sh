# Makes a legal narrow.spv, a wide.spv that lacks Float64, and C text, objects and libraries of them.
set -eu
inputs=$(dirname "$0")
python=$1
sed 's/NAME/narrow/; s/WIDTH/32/' "$inputs/kernel.spvasm" | spirv-as --target-env spv1.0 - -o narrow.spv
sed 's/NAME/wide/; s/WIDTH/64/' "$inputs/kernel.spvasm" | spirv-as --target-env spv1.0 - -o wide.spv
"$python" "$inputs/arrays.py" first=narrow.spv > narrow.c
"$python" "$inputs/arrays.py" second=wide.spv > wide.c
cat narrow.c wide.c > both.h
clang -fPIC -c narrow.c wide.c
llvm-ar rc both.a narrow.o wide.o
clang -shared -nostdlib narrow.o wide.o -o both.so
