#include "conditions/compiler.hpp"

#include <algorithm>
#include <cmath>

#include "conditions/bounds.hpp"
#include "conditions/interpreter.hpp"

namespace warpsieve::conditions {
namespace {

using enum Operation;

constexpr u16 kPrimeSlot = 0;
constexpr u16 kZero = kSlots;  // the first constant

// The rho method takes up to about 2^20 steps for a number of this size.
constexpr u32 kMostBitsFactoredOnGpu = 80;
// A table has a bit for each odd residue of four times this.
constexpr u32 kMostTabledTop = 32;
constexpr u32 kEfforts = 3;

bool is_logic(Operation operation) { return operation == kAnd || operation == kOr; }
bool is_comparison(Operation operation) { return operation >= kEqual && operation <= kAtLeast; }
bool counts_factors(Operation operation) { return operation == kOmega || operation == kBigOmega; }

bool can_defer(Operation operation) {
  return counts_factors(operation) || operation == kIsPrime || operation == kOrder ||
         operation == kOrderModuloPrime || operation == kIsPrimitiveRoot;
}

bool is_dear(Operation operation) {
  return can_defer(operation) || operation == kPowmod || operation == kFibmod;
}

// The nanoseconds of one thread, roughly.
double power_cost(u64 exponent_bits, u64 modulus_bits) {
  return 15 + static_cast<double>(exponent_bits) * (modulus_bits <= 64 ? 1.5 : 8);
}

double factoring_cost(u64 bits) {
  return 4.0 * static_cast<double>(bits) + (bits <= 64 ? 0.5 : 2) * std::exp2(bits / 4.3);
}

class Compiler {
 public:
  Compiler(Program& program, bool defers)
      : program_(program), task_(program.task), where_(task_.where.get()), defers_(defers) {
    constant(0);
    program.is_narrow = task_.starts.stop >> 63 == 0;
  }

  void compile_consecutive() {
    const u32 bits = highest_one(task_.greatest_member | 1) + 1;
    program_.has_trials = true;
    program_.is_narrow &= bits < 64;
    program_.nanoseconds = 6 * power_cost(bits, bits);
    emit({kIsConsecutive, 1, 0, {kPrimeSlot, kZero, kZero}});
    program_.tests.push_back({0, 1, 1, limits(1, 1), Effort::kAll, Test::kAccept, Test::kReject});
  }

  // A test names later ones, so they are made from the last to the first, and then turned round.
  void compile_condition() {
    bounds_ = bounds_within(*where_, task_.starts, task_.is_n_prime);
    program_.nanoseconds = cost_of(where_->root());
    branch(where_->root(), Test::kAccept, Test::kReject, kMostTests);
    std::ranges::reverse(program_.tests);
    for (Test& test : program_.tests) {
      for (u8* const next : {&test.if_true, &test.if_false}) {
        if (*next < kMostTests) *next = static_cast<u8>(program_.tests.size() - 1 - *next);
      }
    }
  }

 private:
  const Node& at(u32 node) const { return (*where_)[node]; }
  u16 next_step() const { return static_cast<u16>(program_.steps.size()); }

  // Returns the first of at most `most_tests` tests that decide a node.
  u8 branch(u32 node, u8 if_true, u8 if_false, u32 most_tests) {
    const auto& [operation, number, operands] = at(node);
    if (operation == kNot) return branch(operands[0], if_false, if_true, most_tests);
    if (is_logic(operation) && !bounds_[node].is_constant()) {
      // A constant on the left decides nothing here, or the whole would be constant.
      if (bounds_[operands[0]].is_constant())
        return branch(operands[1], if_true, if_false, most_tests);
      if (most_tests > 1) {
        const std::size_t earlier = program_.tests.size();
        const u8 right = branch(operands[1], if_true, if_false, most_tests - 1);
        return branch(operands[0], operation == kAnd ? right : if_true,
                      operation == kAnd ? if_false : right,
                      most_tests - (program_.tests.size() - earlier));
      }
    }

    Test test = last_test(node, if_true, if_false);
    const std::span own = std::span(program_.steps).subspan(test.begin);
    program_.tests.push_back(test);
    // The steps are taken again with each effort, which pays only if no other is dear.
    const auto dear = std::ranges::find_if(own, is_dear, &Step::operation);
    if (defers_ && most_tests >= kEfforts &&
        std::ranges::count_if(own, is_dear, &Step::operation) == 1 && can_defer(dear->operation)) {
      test.effort = Effort::kTests;
      program_.tests.push_back(test);
      test.effort = Effort::kTrial;
      if (dear->operation == kIsPrime || dear->operation == kIsPrimitiveRoot)
        program_.tests.push_back(test);
    }
    return static_cast<u8>(program_.tests.size() - 1);
  }

  // A comparison with a constant becomes the test's limits, and needs no step.
  Test last_test(u32 node, u8 if_true, u8 if_false) {
    const auto& [operation, number, operands] = at(node);
    const u16 begin = next_step();
    for (u32 side = 0; side < 2 && is_comparison(operation); ++side) {
      const Bounds& own = bounds_[operands[side]];
      const Bounds& other = bounds_[operands[1 - side]];
      if (!other.is_constant() || bounds_[node].is_constant()) continue;
      const u16 result = value_of(operands[side], 1, 0, counts_that_matter(node, side));
      const bool is_equality = operation == kEqual || operation == kUnequal;
      const bool is_upper = (operation == kAtMost || operation == kGreater) == (side == 0);
      const Big least = is_equality || !is_upper ? std::max(other.least, own.least) : own.least;
      const Big most = is_equality || is_upper ? std::min(other.most, own.most) : own.most;
      if (operation == kUnequal || operation == kLess || operation == kGreater)
        std::swap(if_true, if_false);
      return {
          begin,        next_step(), result,  least <= most ? limits(least, most) : limits(1, 0),
          Effort::kAll, if_true,     if_false};
    }
    const u16 result = value_of(node, 1, 0);
    return {begin, next_step(), result, limits(0, 0), Effort::kAll, if_false, if_true};
  }

  u16 limits(const Big& least, const Big& most) {
    const u16 first = constant(least);
    constant(most);
    return first;
  }

  // Returns the operand that holds a node's value. It uses the slots from `slot` on.
  u16 value_of(u32 node, u8 slot, u8 guard, Range counted = {0, 128}) {
    const auto& [operation, number, operands] = at(node);
    program_.is_narrow &= bits_in(bounds_[node].size()) < 64;
    if (bounds_[node].is_constant()) return constant(bounds_[node].least);
    if (operation == kPrime) return kPrimeSlot;
    if (is_logic(operation)) return logic(node, slot, guard);
    if (const std::optional<u32> order = order_against_greatest(node)) {
      const u16 base = value_of(at(*order).operands[0], slot, guard);
      note_factoring(at(*order).operands[1]);
      emit({kIsPrimitiveRoot, slot, guard, {base, kPrimeSlot, kZero}, static_cast<u16>(*order)});
      return operation == kEqual ? slot : emit({kNot, slot, guard, {slot, kZero, kZero}});
    }

    Step step{operation, slot, guard, {kZero, kZero, kZero}, static_cast<u16>(node)};
    for (u32 i = 0; i < operands.size(); ++i)
      step.operands[i] = value_of(operands[i], slot + i, guard, counts_that_matter(node, i));
    specialize(step, operands, counted);
    return emit(step);
  }

  // The left side's truth is the guard of the right side.
  u16 logic(u32 node, u8 slot, u8 guard) {
    const auto& [operation, number, operands] = at(node);
    const Operation goes_on = operation == kAnd ? kUnequal : kEqual;
    emit({goes_on, slot, guard, {value_of(operands[0], slot, guard), kZero, kZero}});
    emit({goes_on, slot, slot, {value_of(operands[1], slot + 1, slot), kZero, kZero}});
    return operation == kAnd ? slot : emit({kNot, slot, guard, {slot, kZero, kZero}});
  }

  // The node of the order, if this one is order(b, p) == p-1 or its opposite.
  std::optional<u32> order_against_greatest(u32 node) const {
    const auto& [operation, number, operands] = at(node);
    if (!task_.is_n_prime || (operation != kEqual && operation != kUnequal)) return std::nullopt;
    for (u32 side = 0; side < 2; ++side) {
      const Node& order = at(operands[side]);
      if (order.operation == kOrder && at(order.operands[1]).operation == kPrime &&
          where_->text_of(operands[1 - side]) == "p-1")
        return operands[side];
    }
    return std::nullopt;
  }

  // A comparison with a constant gives the same for all counts of factors beyond these.
  Range counts_that_matter(u32 node, u32 side) const {
    const auto& [operation, number, operands] = at(node);
    if (!is_comparison(operation)) return {0, 128};
    const Bounds& other = bounds_[operands[1 - side]];
    if (!other.is_constant() || other.least < 1 || other.least > 127) return {0, 128};
    const u64 k = other.least.get_ui();
    if (operation == kEqual || operation == kUnequal) return {k - 1, k + 1};
    const bool parts_above = (operation == kAtMost || operation == kGreater) == (side == 0);
    return parts_above ? Range{k, k + 1} : Range{k - 1, k};
  }

  // Gives a step what its constant operands allow.
  void specialize(Step& step, const std::vector<u32>& operands, Range counted) {
    const Bounds& first = bounds_[operands.front()];
    const Bounds& last = bounds_[operands.back()];
    const Operation operation = step.operation;
    const auto is_word = [](const Bounds& own) {
      return own.least >= 0 && bits_in(own.most) <= 64;
    };
    if ((operation == kFloorDivide || operation == kRemainder) && is_word(first) && is_word(last) &&
        last.is_constant() && last.least != 0) {
      step.operation = operation == kRemainder ? kSmallRemainder : kSmallQuotient;
      step.operands[2] = constant(to_big(kMaxU64) / last.least);
    } else if (operation == kPower && last.is_constant() && last.least == 2) {
      step = {kMultiply,
              step.target,
              step.guard,
              {step.operands[0], step.operands[0], kZero},
              step.node};
    } else if (operation == kKronecker && first.is_constant() && first.least != 0 &&
               first.size() <= kMostTabledTop && is_word(last)) {
      step.operation = kTabledKronecker;
      step.operands[0] = kronecker_table(first.least.get_si());
    } else if (counts_factors(operation)) {
      step.operands[1] = constant(to_big(counted.start));
      step.operands[2] = constant(to_big(counted.stop));
      note_factoring(operands[0]);
    } else if (operation == kOrder) {
      if (task_.is_n_prime && at(operands[1]).operation == kPrime)
        step.operation = kOrderModuloPrime;
      note_factoring(operands[1]);
    }
  }

  u16 kronecker_table(i64 top) {
    const u64 period = 4 * size_of(top);
    std::array<u64, 3> masks{};  // by the symbol, plus 1
    for (u64 odd = 1; odd < period; odd += 2)
      masks.at(kronecker<i64>(top, static_cast<i64>(odd)) + 1) |= u64{1} << odd / 2;
    const u16 first = constant(to_signed_big(top));
    for (const u64 entry : {period, kMaxU64 / period, masks[2], masks[0]}) constant(to_big(entry));
    return first;
  }

  void note_factoring(u32 node) {
    program_.needs_host |= bits_in(bounds_[node].size()) > kMostBitsFactoredOnGpu;
  }

  u16 constant(const Big& value) {
    auto& [narrow, wide] = program_.constants;
    wide.push_back({to_wide(abs(value)).value(), value < 0});
    narrow.push_back(signed_as<i64>(bits_of(wide.back()), value < 0));
    return static_cast<u16>(kZero + wide.size() - 1);
  }

  u16 emit(const Step& step) {
    program_.has_trials |= can_defer(step.operation);
    program_.is_light &= !is_heavy(step.operation);
    program_.steps.push_back(step);
    return step.target;
  }

  // The right side of `and` or `or` is taken to be needed for half of the matches.
  double cost_of(u32 node) const {
    const auto& [operation, number, operands] = at(node);
    if (bounds_[node].is_constant() || operands.empty()) return 0;
    if (is_logic(operation)) return cost_of(operands[0]) + cost_of(operands[1]) / 2;
    double cost = 0;
    for (const u32 operand : operands) cost += cost_of(operand);
    const auto bits = [&, &own = operands](u32 i) { return bits_in(bounds_[own[i]].size()); };
    switch (operation) {
      case kPowmod:
        return cost + power_cost(bits(1), bits(2));
      case kFibmod:
        return cost + 3 * power_cost(bits(0), bits(1));
      case kOrder:
        return cost + factoring_cost(bits(1)) + 6 * power_cost(bits(1), bits(1));
      case kIsPrime:
        return cost + 2 * power_cost(bits(0), bits(0));
      case kOmega:
      case kBigOmega:
        return cost + factoring_cost(bits(0));
      case kKronecker:
      case kGcd:
        return cost + 5 + 3.0 * static_cast<double>(std::min(bits(0), bits(1)));
      default:
        return cost + (operation >= kDigitSum ? 10 : 3);
    }
  }

  Program& program_;
  const Task& task_;
  const Condition* where_;
  bool defers_;
  std::vector<Bounds> bounds_;
};

}  // namespace

Program::Program(Task own_task, bool defers) : task(std::move(own_task)) {
  Compiler compiler(*this, defers);
  task.where ? compiler.compile_condition() : compiler.compile_consecutive();
}

}  // namespace warpsieve::conditions
