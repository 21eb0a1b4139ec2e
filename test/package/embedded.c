// Puts the file SHADER in read-only data, as a program that ships a module does.
#ifndef SHADER
#define SHADER "shader.spv"
#endif

__asm__(".section .rodata\n"
        ".globl shader\n"
        "shader: .incbin \"" SHADER "\"\n"
        ".size shader, . - shader\n"
        ".previous");
