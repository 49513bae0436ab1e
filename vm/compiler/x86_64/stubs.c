// The few pieces of machine code that are written by hand: the ways between machine code and C.
#include "gc/barrier.h"
#include "vm/compiler/machine_code.h"
#include "vm/runtime/classes/class.h"

#include <cpuid.h>
#include <ucontext.h>

bool target_is_supported(void) {
  unsigned a = 0, b = 0, c = 0, d = 0;
  return __builtin_cpu_supports("avx") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
         __get_cpuid(0x80000001, &a, &b, &c, &d) && c & bit_LZCNT;
}

__attribute__((used)) static bool is_subtype(const Class *sub, const Class *super) {
  return class_is_subtype(sub, super);
}

// The function is only a place for the assembler's text to get the offsets from.
__attribute__((used, retain)) static void define_stubs(void) {
  __asm__(
      ".pushsection .text.stubs, \"ax\"\n"
      ".intel_syntax noprefix\n"
      ".macro stub name\n .p2align 4\n .globl \\name\n .hidden \\name\n .type \\name, @function\n \\name:\n .endm\n"
      ".macro each_argument action\n .set slot, 0\n"
      " .irp reg, rsi, rdi, rcx, rbx, r8, r9, r10, r11\n \\action \\reg\n .set slot, slot + 8\n .endr\n .endm\n"
      ".macro load_argument reg\n mov \\reg, [r15 + %c[arguments] + slot]\n .endm\n"
      ".macro store_argument reg\n mov [r15 + %c[arguments] + slot], \\reg\n .endm\n"
      // The registers by their Places, in 256 bytes from the stack pointer.
      ".macro each_register general, floating\n .set slot, 0\n"
      " .irp reg, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
      "  .if (%c[general] >> (slot / 8)) & 1\n \\general \\reg\n .endif\n .set slot, slot + 8\n .endr\n"
      " .irp reg, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, xmm8, xmm9, xmm10, xmm11, xmm12, xmm13, xmm14\n"
      "  \\floating \\reg\n .set slot, slot + 8\n .endr\n .endm\n"
      ".macro save reg\n mov [rsp + slot], \\reg\n .endm\n"
      ".macro save_floating reg\n vmovsd [rsp + slot], \\reg\n .endm\n"
      ".macro restore reg\n mov \\reg, [rsp + slot]\n .endm\n"
      ".macro restore_floating reg\n vmovsd \\reg, [rsp + slot]\n .endm\n"

      "stub stub_enter\n"
      " .irp reg, rbx, rbp, r12, r13, r14, r15, rax\n push \\reg\n .endr\n"
      " mov r15, rdi\n mov rax, rsi\n"
      " each_argument load_argument\n"
      " call rax\n"
      ".globl stub_entered\n .hidden stub_entered\n stub_entered:\n"
      " .irp reg, rdx, r15, r14, r13, r12, rbp, rbx\n pop \\reg\n .endr\n"
      " ret\n"

      // A leaf writes its result whole or only its lower half, and a load wider than the store would stall.
      "stub stub_leaf\n"
      " each_argument store_argument\n"
      " mov rdx, [rax + %c[leaf]]\n test rdx, rdx\n jz 1f\n"
      " push rax\n lea rdi, [r15 + %c[arguments]]\n lea rsi, [r15 + %c[result]]\n call rdx\n"
      " test al, al\n pop rax\n jz 1f\n"
      " mov eax, [r15 + %c[result] + 4]\n mov edx, [r15 + %c[result]]\n shl rax, 32\n or rax, rdx\n ret\n"
      "stub compiler_bridge\n"
      " each_argument store_argument\n"
      "1: mov rdi, r15\n lea rsi, [rsp + 8]\n mov rdx, rax\n"
      " push rax\n call frames_call\n"
      " mov rsp, rdx\n ret\n"

      // To return further out it first returns to itself, which keeps the processor's guesses in step.
      "stub stub_site\n"
      " sub rsp, 264\n each_register save, save_floating\n"
      " mov rdi, r15\n lea rsi, [rsp + 272]\n call frames_at_site\n"
      " lea rcx, [rsp + 264]\n cmp rdx, rcx\n jne 1f\n"
      " each_register restore, restore_floating\n add rsp, 264\n ret\n"
      "1: lea rcx, [rip + 2f]\n push rcx\n ret\n"
      "2: mov rsp, rdx\n ret\n"

      // The cards are one string of bits, numbered by the slots' addresses. If the three slots before this one are
      // dirty, and a card's worth of elements follow, an array is being filled in order: it dirties the rest of the
      // card too.
      "stub stub_barrier\n"
      " cmp byte ptr [rip + gc_cards_suspended], 0\n jne 1f\n push rdx\n"
      " mov rdx, rax\n shr rdx, %c[card_shift]\n shl rdx, 3\n add rdx, [rip + gc_cards]\n mov rdx, [rdx]\n"
      " shr rax, 2\n bt rdx, rax\n jnc 2f\n pop rdx\n"
      "1: ret\n"
      "2: push rcx\n mov ecx, eax\n ror rdx, cl\n shr rdx, 61\n cmp edx, 7\n mov edx, 1\n jne 3f\n"
      " cmp dword ptr [rsp + 8], 64\n jb 3f\n neg rdx\n"
      "3: shl rdx, cl\n mov rcx, rax\n shr rcx, 6\n shl rcx, 3\n add rcx, [rip + gc_cards]\n lock or [rcx], rdx\n"
      " pop rcx\n pop rdx\n"
      " shr rax, %c[block_shift] - 2\n lea rdx, [rip + gc_block_has_cards]\n"
      " cmp byte ptr [rdx + rax], 0\n jne 1b\n mov byte ptr [rdx + rax], 1\n ret\n"

      "stub stub_subtype\n"
      " cmp rax, rdx\n je 4f\n push rcx\n"
      " movzx ecx, byte ptr [rdx + %c[display_index]]\n cmp ecx, %c[display_size]\n jae 1f\n"
      " cmp [rax + %c[display] + rcx * 8], rdx\n pop rcx\n"
      "4: ret\n"
      "1: test word ptr [rdx + %c[flags]], %c[interface]\n jz 3f\n"
      " push rbx\n mov ecx, [rdx + %c[id]]\n"
      "2: and ecx, [rax + %c[itable_mask]]\n mov ebx, ecx\n shl ebx, 4\n add rbx, [rax + %c[itable]]\n"
      " cmp [rbx], rdx\n je 5f\n inc ecx\n cmp qword ptr [rbx], 0\n jne 2b\n test rdx, rdx\n"
      "5: pop rbx\n pop rcx\n ret\n"
      "3: pop rcx\n sub rsp, 264\n each_register save, save_floating\n"
      " mov rdi, rax\n mov rsi, rdx\n call is_subtype\n"
      " each_register restore, restore_floating\n add rsp, 264\n cmp al, 1\n ret\n"

      ".att_syntax\n"
      ".popsection\n"
      :
      : [arguments] "i"(offsetof(Thread, machine.arguments)), [result] "i"(offsetof(Thread, machine.result)),
        [general] "i"(GENERAL_REGISTERS), [leaf] "i"(offsetof(Method, leaf)), [block_shift] "i"(GC_BLOCK_SHIFT),
        [card_shift] "i"(GC_CARD_SHIFT), [id] "i"(offsetof(Class, id)),
        [display_index] "i"(offsetof(Class, display_index)), [display_size] "i"(DISPLAY_SIZE),
        [display] "i"(offsetof(Class, display)), [flags] "i"(offsetof(Class, flags)), [interface] "i"(ACC_INTERFACE),
        [itable_mask] "i"(offsetof(Class, itable_mask)), [itable] "i"(offsetof(Class, itable)));
}

static greg_t *registers_of(void *context) { return ((ucontext_t *)context)->uc_mcontext.gregs; }

uintptr_t context_instruction(const void *context) {
  return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

void context_call_site(void *context, uintptr_t address) {
  greg_t *registers = registers_of(context);
  registers[REG_RSP] -= sizeof address;
  *(uintptr_t *)registers[REG_RSP] = address;
  registers[REG_RIP] = (greg_t)stub_site;
}

void context_decline(void *context, Thread *t, const uintptr_t *sp) {
  greg_t *registers = registers_of(context);
  registers[REG_RSP] = (greg_t)sp;
  registers[REG_RIP] = (greg_t)sp[-1];
  registers[REG_RAX] = false;
  registers[REG_R15] = (greg_t)t;
}
