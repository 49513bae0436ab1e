# Vectors made of words that were just stored one by one stall the processor, at every call out of machine code.
$(BUILD)/obj/vm/compiler/frames.o: CODE += -fno-tree-vectorize
