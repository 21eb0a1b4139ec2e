// Puts the file SHADER in read-only data, as a program that ships a module does.
__asm__(".section .rodata\n"
        ".globl shader\n"
        "shader: .incbin \"" SHADER "\"\n"
        ".size shader, . - shader\n"
        ".previous");
