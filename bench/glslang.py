"""Compiles GLSL through glslang's C interface.

Its program takes one shader of a stage in a run, and spends 0.1 s of each on its built-in symbols.
"""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from commands import prefix_of

# From glslang_c_shader_types.h.
STAGES = {"vert": 0, "frag": 4, "comp": 5}
SOURCE_GLSL = CLIENT_VULKAN = TARGET_SPIRV = NO_PROFILE = 1
SPIRV_AND_VULKAN_RULES = 8 | 16

SPIRV_MINOR_OF_VULKAN = {0: 0, 1: 3, 2: 5, 3: 6}


class Input(ctypes.Structure):
    """glslang_input_t."""

    _fields_ = (
        ("language", c_int),
        ("stage", c_int),
        ("client", c_int),
        ("client_version", c_int),
        ("target_language", c_int),
        ("target_language_version", c_int),
        ("code", c_char_p),
        ("default_version", c_int),
        ("default_profile", c_int),
        ("force_default_version_and_profile", c_int),
        ("forward_compatible", c_int),
        ("messages", c_int),
        ("resource", c_void_p),
        ("callbacks", c_void_p * 3),
        ("callbacks_ctx", c_void_p),
    )


class Compiler:
    def __init__(self) -> None:
        folder = prefix_of("glslang") / "lib"
        self.library = ctypes.CDLL(str(folder / "libglslang.so"))
        limits = ctypes.CDLL(str(folder / "libglslang-default-resource-limits.so"))
        limits.glslang_default_resource.restype = c_void_p
        self.limits = limits.glslang_default_resource()
        self.call("initialize_process")

    def call(self, name: str, *arguments: object, returns: type = c_int) -> Any:
        function = getattr(self.library, f"glslang_{name}")
        function.restype = returns
        return function(*arguments)

    def compile(self, source: str, stage: str, vulkan_minor: int) -> bytes:
        request = ctypes.byref(
            Input(
                language=SOURCE_GLSL,
                stage=STAGES[stage],
                client=CLIENT_VULKAN,
                client_version=1 << 22 | vulkan_minor << 12,
                target_language=TARGET_SPIRV,
                target_language_version=1 << 16 | SPIRV_MINOR_OF_VULKAN[vulkan_minor] << 8,
                code=source.encode(),
                default_version=100,
                default_profile=NO_PROFILE,
                messages=SPIRV_AND_VULKAN_RULES,
                resource=self.limits,
            )
        )
        shader = c_void_p(self.call("shader_create", request, returns=c_void_p))
        if not all(
            self.call(f"shader_{step}", shader, request) for step in ["preprocess", "parse"]
        ):
            raise RuntimeError(self.call("shader_get_info_log", shader, returns=c_char_p).decode())
        program = c_void_p(self.call("program_create", returns=c_void_p))
        self.call("program_add_shader", program, shader)
        if not self.call("program_link", program, SPIRV_AND_VULKAN_RULES):
            log = self.call("program_get_info_log", program, returns=c_char_p)
            raise RuntimeError(log.decode())
        self.call("program_SPIRV_generate", program, STAGES[stage])
        module = ctypes.string_at(
            self.call("program_SPIRV_get_ptr", program, returns=c_void_p),
            4 * self.call("program_SPIRV_get_size", program, returns=c_size_t),
        )
        self.call("program_delete", program)
        self.call("shader_delete", shader)
        return module
