// Where the reference is a model, its own node says what ours should have been.

#include "core/diagnose/differences.h"
#include "core/diagnose/families/families.h"

namespace opscope {

void twinsOperation(const Suspect& suspect)
{
    const Node* twin = suspect.twin();
    if (!twin || !twin->bodies.empty())
        return;
    const Model& theirs = *suspect.theirModel();
    const std::vector<std::string> differences =
        differencesBetween(suspect.model(), suspect.model()[suspect.node().id], theirs, *twin);
    if (differences.empty())
        return;
    const bool keepsOperator = twin->opType == suspect.node().opType;
    suspect.propose({keepsOperator && isSameOperation(suspect.node(), *twin) ? "weights"
                     : keepsOperator                                         ? "attribute"
                                                                             : "operator",
                     joined(differences, "; "), "the reference's node in its place"},
                    [&] {
                        // Its computed inputs are ours, in order.
                        std::vector<Edit::Operand> computed;
                        for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
                            if (suspect.input(slot) && !suspect.isWeight(slot))
                                computed.push_back(suspect.edit().core().operands[slot]);
                        }
                        std::vector<Edit::Operand> operands;
                        size_t next = 0;
                        for (const ValueId input : twin->inputs) {
                            if (input != ValueId::None && !theirs[input].weight && next == computed.size())
                                throw Error("it has other inputs");
                            operands.push_back(input == ValueId::None ? Edit::Operand()
                                               : theirs[input].weight ? theirs[input].weight->read()
                                                                      : computed[next++]);
                        }
                        Edit edit = suspect.edit().become(twin->opType, operands, twin->attributes);
                        edit.core().node.outputs = suspect.node().outputs;
                        return edit;
                    });
}

} // namespace opscope
