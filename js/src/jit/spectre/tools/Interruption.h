/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ends a run on SIGTERM or SIGINT, after writing what is known of it.
//
// The signal may find the engine anywhere, even in the allocator. So its
// handler only wakes a thread, which waits until the records are whole.

#ifndef jit_spectre_tools_Interruption_h
#define jit_spectre_tools_Interruption_h

#include <atomic>
#include <mutex>

namespace js::jit::spectre::tools {

class Interruption {
 public:
  // To be held while changing anything that |finish| reads.
  static inline std::mutex recordsLock;

  // |finish| is called once, with the lock held: at exit, or on a signal.
  [[nodiscard]] static bool watch(void (*finish)(bool isComplete));

  // For whoever holds the lock for long, at a point where the records are
  // whole.
  static void poll() {
    if (signal_.load(std::memory_order_relaxed)) {
      finishAndDie();
    }
  }

 private:
  static inline std::atomic<int> signal_ = 0;

  [[noreturn]] static void finishAndDie();
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_Interruption_h
