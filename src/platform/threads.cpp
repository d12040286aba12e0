#include "platform/threads.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <memory>
#include <system_error>
#include <utility>
#include <vector>

#include "platform/limits.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a thread takes about this long, so a shorter wait is spent awake.
constexpr std::chrono::microseconds kLongestSpin{100};
constexpr std::chrono::milliseconds kBetweenBeats{100};

thread_local Heartbeat* heartbeat = nullptr;
// While a thread shares work: whether a step of that work has failed.
thread_local const std::atomic<bool>* shared_failure = nullptr;

struct Abandoned {};

// Under a limit on the address space, stacks may take a quarter of it. The work needs the rest.
u64 affordable_stacks() {
  rlimit space{};
  pthread_attr_t defaults;
  std::size_t stack_bytes = 0;
  if (getrlimit(RLIMIT_AS, &space) != 0 || pthread_attr_init(&defaults) != 0) return kMaxU64;
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  return space.rlim_cur / 4 / stack_bytes;
}

// The helpers of one thread, which are kept from one round of work to the next.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { dismiss_from(0); }

  // `work` must not throw.
  void run(u32 threads, const std::function<void(u32 thread)>& work) {
    if (threads > asked_) hire(asked_ = threads);
    work_ = &work;
    door_ = Door{door_.load().round + 1, static_cast<u16>(threads), 0};
    opened_.notify();
    work(0);
    for (Door door = door_; !door_.compare_exchange_weak(door, {door.round, 0, door.inside});) {
    }
    emptied_.wait_until([&] { return door_.load().inside == 0; });
  }

 private:
  struct alignas(u64) Door {
    u32 round;
    u16 seats;  // a thread with a lower number may enter
    u16 inside;
  };

  void hire(u32 threads) try {
    while (helpers_.size() < std::min<u64>(threads - 1, affordable_stacks()))
      helpers_.emplace_back(std::bind_front(&Team::help, this), helpers_.size() + 1);
  } catch (const std::system_error&) {
    dismiss_from(helpers_.size() / 2);  // the job may need some threads of its own
  }

  void dismiss_from(std::size_t first) {
    for (std::size_t i = first; i < helpers_.size(); ++i) helpers_[i].request_stop();
    opened_.notify();
    helpers_.resize(first);
  }

  void help(const std::stop_token& stop, u32 thread) {
    unbind_thread();
    for (u32 last_round = 0; !stop.stop_requested();) {
      Door door{};
      const auto is_open = [&] { return door.round != last_round && thread < door.seats; };
      opened_.wait_until([&] { return door = door_, is_open() || stop.stop_requested(); });
      if (!is_open() || !door_.compare_exchange_weak(door, with_more_inside(door, 1))) continue;
      last_round = door.round;
      (*work_)(thread);
      while (!door_.compare_exchange_weak(door, with_more_inside(door, -1))) {
      }
      emptied_.notify();
    }
  }

  static Door with_more_inside(Door door, int more) {
    return {door.round, door.seats, static_cast<u16>(door.inside + more)};
  }

  u32 asked_ = 1;
  const std::function<void(u32 thread)>* work_ = nullptr;
  std::atomic<Door> door_{};
  WaitingRoom opened_;
  WaitingRoom emptied_;
  std::vector<std::jthread> helpers_;
};

// A forked child has none of the helpers, and a step that calls exit() may keep them waiting.
// Either must leave its team alone.
struct OwnTeam {
  ~OwnTeam() {
    if (shared_failure != nullptr) abandon();
  }
  void abandon() {
    static auto* const abandoned = new std::vector<std::unique_ptr<Team>>;
    abandoned->push_back(std::move(team));
  }
  std::unique_ptr<Team> team;
};

Team& own_team() {
  thread_local OwnTeam own;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { own.abandon(); });
  if (!own.team) own.team = std::make_unique<Team>();
  // The analyzer takes a thread-local object to end with the call.
  return *own.team;  // NOLINT(clang-analyzer-cplusplus.NewDelete)
}

}  // namespace

void repeat_in_parallel(u32 threads, const std::function<bool(u32 thread)>& step) {
  if (threads <= 1 || shared_failure != nullptr) {
    while (step(0)) Heartbeat::beat_if_due();
    return;
  }
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  own_team().run(threads, [&](u32 thread) {
    shared_failure = &has_failed;
    try {
      while (step(thread)) Heartbeat::beat_if_due();
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
    shared_failure = nullptr;
  });
  if (failure) std::rethrow_exception(failure);
}

void parallel_for_each(u64 tasks, u32 threads,
                       const std::function<void(u64 task, u32 thread)>& body) {
  std::atomic<u64> next = 0;
  repeat_in_parallel(static_cast<u32>(std::min<u64>(threads, tasks)), [&](u32 thread) {
    const u64 task = next++;
    if (task < tasks) body(task, thread);
    return task < tasks;
  });
}

void parallel_for(u64 tasks, u32 threads, const std::function<void(u64 task)>& body) {
  parallel_for_each(tasks, threads, [&](u64 task, u32 /*thread*/) { body(task); });
}

Heartbeat::Heartbeat(std::function<void()> beat)
    : beat_(std::move(beat)), outer_(std::exchange(heartbeat, beat_ ? this : nullptr)) {
  if (beat_) due_ = Clock::now() + kBetweenBeats;
}

Heartbeat::~Heartbeat() { heartbeat = outer_; }

void Heartbeat::beat_if_due() {
  if (shared_failure != nullptr && *shared_failure) throw Abandoned();
  Heartbeat* const own = heartbeat;
  if (own == nullptr || Clock::now() < own->due_) return;
  const Heartbeat silence;
  own->beat_();
  own->due_ = Clock::now() + kBetweenBeats;
}

// Yielding lets the awaited thread run, if the system has put both on one core. On a busy machine
// it gives the core away for long, so a thread that has seen that goes straight to sleep for a
// while.
void WaitingRoom::wait_until(const std::function<bool()>& is_met) {
  thread_local Clock::time_point sleeps_until;
  for (auto now = Clock::now(), end = now + kLongestSpin; now >= sleeps_until && now < end;) {
    if (is_met()) return;
    std::this_thread::yield();
    const Clock::time_point before = std::exchange(now, Clock::now());
    if (now - before > 5 * kLongestSpin) sleeps_until = now + 30 * (now - before);
  }
  std::unique_lock lock(mutex_);
  ++sleepers_;
  woken_.wait(lock, is_met);
  --sleepers_;
}

void WaitingRoom::notify() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  woken_.notify_all();
}

std::jthread start_thread(std::function<void(const std::stop_token&)> body) {
  try {
    return std::jthread(std::move(body));
  } catch (const std::system_error& error) {
    throw MachineError(std::string("cannot start a thread: ") + error.what());
  }
}

}  // namespace warpsieve
