/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-unwind-rule.h"

#include <dwarf.h>
#include <stdlib.h>

#define MAX_OPERANDS 8

/* AArch64 may sign a return address in the bits above these. */
#define AARCH64_ADDRESS_MASK ((G_GUINT64_CONSTANT (1) << 48) - 1)

/* The target of the operations that work out the frame's address. */
#define TARGET_CFA FIRESIDE_N_REGISTERS

typedef struct
{
  guint8 code;
  guint8 target; /* the register that the expression is for */
  guint8 is_last;
  guint8 source;
  guint64 number;
} Operation;

struct _FiresideUnwindRule
{
  guint return_register;
  gboolean is_root;
  gboolean is_signal_frame;
  guint n_operations;
  Operation operations[];
};

typedef struct
{
  const FiresideUnwindState *state;
  guint64 cfa;
  guint64 operands[MAX_OPERANDS];
  guint depth;
  FiresideUnwindResult result;
} Evaluation;

/* Registers and constants have many spellings, which become one each. */
static Operation
simplify (const Dwarf_Op *op)
{
  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return (Operation){ DW_OP_bregx, .source = op->atom - DW_OP_breg0, .number = op->number };
  if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
    return (Operation){ op->number < FIRESIDE_N_REGISTERS ? op->atom : 0,
                        .source = (guint8) op->number,
                        .number = op->atom == DW_OP_bregx ? op->number2 : 0 };
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    return (Operation){ DW_OP_constu, .number = op->atom - DW_OP_lit0 };
  if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    return (Operation){ DW_OP_constu, .number = op->number };
  return (Operation){ op->atom, .number = op->number };
}

/* For a register, libdw gives where it is saved unless the expression ends by saying otherwise. */
static void
add_expression (GArray *operations, guint target, const Dwarf_Op *ops, gsize n_ops)
{
  guint last = ops[n_ops - 1].atom;

  for (gsize i = 0; i < n_ops; i++)
    {
      Operation operation = simplify (&ops[i]);

      if (operation.code != DW_OP_stack_value)
        g_array_append_val (operations, operation);
    }
  if (target != TARGET_CFA && last != DW_OP_stack_value && last != DW_OP_regx)
    g_array_append_vals (operations, &(Operation){ DW_OP_deref }, 1);

  if (operations->len > 0)
    {
      g_array_index (operations, Operation, operations->len - 1).is_last = TRUE;
      g_array_index (operations, Operation, operations->len - 1).target = (guint8) target;
    }
}

static FiresideUnwindRule *
copy_frame (Dwarf_Frame *frame)
{
  g_autoptr (GArray) operations = g_array_new (FALSE, FALSE, sizeof (Operation));
  gboolean is_root = FALSE;
  bool is_signal_frame = false;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  FiresideUnwindRule *rule;
  Dwarf_Op own[3], *ops;
  size_t n_ops;

  if (return_register < 0 || return_register >= FIRESIDE_N_REGISTERS
      || dwarf_frame_cfa (frame, &ops, &n_ops) != 0 || n_ops == 0)
    return NULL;

  add_expression (operations, TARGET_CFA, ops, n_ops);
  for (int number = 0; number <= return_register; number++)
    {
      if (dwarf_frame_register (frame, number, own, &ops, &n_ops) != 0)
        continue;

      /* With no operations, a register keeps its value if there is no array, and is lost if there
       * is. */
      if (n_ops > 0)
        add_expression (operations, (guint) number, ops, n_ops);
      is_root = n_ops == 0 && ops != NULL;
    }

  rule = g_malloc (sizeof *rule + operations->len * sizeof (Operation));
  *rule =
      (FiresideUnwindRule){ (guint) return_register, is_root, is_signal_frame, operations->len };
  memcpy (rule->operations, operations->data, operations->len * sizeof (Operation));
  return rule;
}

FiresideUnwindRule *
fireside_unwind_rule_new (Dwarf_CFI *cfi, guint64 address)
{
  FiresideUnwindRule *rule;
  Dwarf_Frame *frame;

  if (cfi == NULL || dwarf_cfi_addrframe (cfi, address, &frame) != 0)
    return NULL;

  rule = copy_frame (frame);
  free (frame);
  return rule;
}

static FiresideUnwindResult
read_stack (const FiresideUnwindState *state, guint64 address, guint64 *value)
{
  guint64 offset = address - state->stack_start;

  if (address < state->stack_start)
    return FIRESIDE_UNWIND_LOST;
  if (state->stack.length < sizeof *value || offset > state->stack.length - sizeof *value)
    return FIRESIDE_UNWIND_OUT_OF_STACK;

  memcpy (value, state->stack.data + offset, sizeof *value);
  *value = GUINT64_FROM_LE (*value);
  return FIRESIDE_UNWIND_STEPPED;
}

static inline void
push (Evaluation *self, guint64 value)
{
  if (self->depth < MAX_OPERANDS)
    self->operands[self->depth++] = value;
  else
    self->result = FIRESIDE_UNWIND_LOST;
}

static inline guint64
pop (Evaluation *self)
{
  if (self->depth > 0)
    return self->operands[--self->depth];
  self->result = FIRESIDE_UNWIND_LOST;
  return 0;
}

static inline guint64
dereference (Evaluation *self, guint64 address)
{
  guint64 value = 0;

  if (self->result == FIRESIDE_UNWIND_STEPPED)
    self->result = read_stack (self->state, address, &value);
  return value;
}

/* Those that PLT entries and realigned stacks need. */
static guint64
combine (Evaluation *self, guint code)
{
  guint64 right = pop (self), left = pop (self);

  switch (code)
    {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_shl:
      return left << (right & 63);
    case DW_OP_ge:
      return (gint64) left >= (gint64) right;
    default:
      self->result = FIRESIDE_UNWIND_LOST;
      return 0;
    }
}

static inline void
evaluate (Evaluation *self, const Operation *operation)
{
  guint64 value = 0;

  if (operation->code == DW_OP_call_frame_cfa)
    value = self->cfa;
  else if (operation->code == DW_OP_plus_uconst)
    value = pop (self) + operation->number;
  else if (operation->code == DW_OP_deref)
    value = dereference (self, pop (self));
  else if (operation->code == DW_OP_bregx || operation->code == DW_OP_regx)
    value = self->state->registers[operation->source] + operation->number;
  else if (operation->code == DW_OP_constu)
    value = operation->number;
  else
    value = combine (self, operation->code);
  push (self, value);
}

static FiresideUnwindResult
apply (const FiresideUnwindRule *rule, const FiresideUnwindState *state, guint64 *registers)
{
  Evaluation evaluation = { state };

  for (guint i = 0; i < rule->n_operations; i++)
    {
      const Operation *operation = &rule->operations[i];
      guint64 value;

      evaluate (&evaluation, operation);
      if (!operation->is_last)
        continue;

      /* In an epilogue, a register is back in place and its slot lies under the copied stack. */
      value = pop (&evaluation);
      if (evaluation.result == FIRESIDE_UNWIND_STEPPED && operation->target == TARGET_CFA)
        registers[fireside_get_stack_register (state->machine)] = evaluation.cfa = value;
      else if (evaluation.result == FIRESIDE_UNWIND_STEPPED)
        registers[operation->target] = value;
      else if (operation->target == TARGET_CFA || operation->target == rule->return_register)
        return evaluation.result;

      evaluation.depth = 0;
      evaluation.result = FIRESIDE_UNWIND_STEPPED;
    }
  return FIRESIDE_UNWIND_STEPPED;
}

/* Both machines keep the caller's frame pointer and then the return address where it points. */
static FiresideUnwindResult
follow_frame_pointer (const FiresideUnwindState *state, guint64 *registers, guint64 *pc)
{
  guint pointer = state->machine == FIRESIDE_MACHINE_X86_64 ? 6 : 29;
  guint64 frame = state->registers[pointer];

  registers[fireside_get_stack_register (state->machine)] = frame + 16;
  if (read_stack (state, frame, &registers[pointer]) != FIRESIDE_UNWIND_STEPPED
      || read_stack (state, frame + 8, pc) != FIRESIDE_UNWIND_STEPPED)
    return FIRESIDE_UNWIND_LOST;
  return FIRESIDE_UNWIND_STEPPED;
}

FiresideUnwindResult
fireside_unwind_step (const FiresideUnwindRule *rule, FiresideUnwindState *state)
{
  guint stack_register = fireside_get_stack_register (state->machine);
  guint64 registers[FIRESIDE_N_REGISTERS];
  FiresideUnwindResult result;
  guint64 pc = 0;

  if (rule != NULL && rule->is_root)
    return FIRESIDE_UNWIND_AT_ROOT;

  memcpy (registers, state->registers, sizeof registers);
  result =
      rule != NULL ? apply (rule, state, registers) : follow_frame_pointer (state, registers, &pc);
  if (result != FIRESIDE_UNWIND_STEPPED)
    return result;

  if (rule != NULL)
    pc = registers[rule->return_register];
  if (state->machine == FIRESIDE_MACHINE_AARCH64)
    pc &= AARCH64_ADDRESS_MASK;
  if (pc == 0)
    return FIRESIDE_UNWIND_AT_ROOT;

  /* Only the innermost function may have no frame of its own. */
  if (registers[stack_register] < state->registers[stack_register] + (state->is_return ? 1 : 0))
    return FIRESIDE_UNWIND_LOST;

  memcpy (state->registers, registers, sizeof registers);
  if (state->machine == FIRESIDE_MACHINE_X86_64)
    state->registers[FIRESIDE_X86_64_PC] = pc;
  state->pc = pc;
  state->is_return = rule == NULL || !rule->is_signal_frame;
  return FIRESIDE_UNWIND_STEPPED;
}
