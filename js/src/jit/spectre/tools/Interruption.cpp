/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/Interruption.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <utility>

namespace js::jit::spectre::tools {

static void (*sFinish)(bool isComplete) = nullptr;
static sem_t sSignalled;

static void FinishOnce(bool isComplete) {
  if (auto* finish = std::exchange(sFinish, nullptr)) {
    finish(isComplete);
  }
}

/* static */
void Interruption::finishAndDie() {
  FinishOnce(false);
  int number = signal_;
  signal(number, SIG_DFL);
  raise(number);
  // The first process of a container outlives its own signal.
  _exit(128 + number);
}

/* static */
bool Interruption::watch(void (*finish)(bool isComplete)) {
  sFinish = finish;
  auto waitForSignal = [](void*) -> void* {
    while (sem_wait(&sSignalled) != 0) {
    }
    recordsLock.lock();
    finishAndDie();
  };
  auto onExit = [] {
    std::lock_guard lock(recordsLock);
    FinishOnce(true);
  };
  struct sigaction action{};
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  action.sa_handler = [](int number) {
    signal_ = number;
    sem_post(&sSignalled);
  };
  pthread_t thread;
  return sem_init(&sSignalled, 0, 0) == 0 &&
         (errno = pthread_create(&thread, nullptr, waitForSignal, nullptr)) ==
             0 &&
         sigaction(SIGTERM, &action, nullptr) == 0 &&
         sigaction(SIGINT, &action, nullptr) == 0 && atexit(onExit) == 0;
}

}  // namespace js::jit::spectre::tools
