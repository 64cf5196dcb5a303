#pragma once

#include "platform/windows/common/win32.hpp"

// Settings that help capture keep up with a game. Each setting holds while its object lives, and Windows may
// refuse any of them. A setting of the whole process holds until the last of its objects is destroyed.
namespace framewire::win32 {

// Puts this thread in one of the multimedia scheduler's classes.
class ThreadPriority {
 public:
  explicit ThreadPriority(const wchar_t* task = L"Capture");
  ThreadPriority(const ThreadPriority&) = delete;
  ThreadPriority& operator=(const ThreadPriority&) = delete;
  ~ThreadPriority();

  bool granted() const { return task_ != nullptr; }

 private:
  HANDLE task_;
};

// Has the GPU run this process's work before a game's. Make this object after the process has a Direct3D
// device.
class GpuPriority {
 public:
  GpuPriority();
  GpuPriority(const GpuPriority&) = delete;
  GpuPriority& operator=(const GpuPriority&) = delete;
  ~GpuPriority();

  bool granted() const { return granted_; }

 private:
  bool granted_;
};

// Keeps the process at full speed while its window is covered, and gives it a timer tick of 1 ms. The timeout
// of AcquireNextFrame depends on that tick.
class FullSpeed {
 public:
  FullSpeed();
  FullSpeed(const FullSpeed&) = delete;
  FullSpeed& operator=(const FullSpeed&) = delete;
  ~FullSpeed();

  bool unthrottled() const { return unthrottled_; }
  bool has_fine_tick() const { return has_fine_tick_; }

 private:
  bool unthrottled_;
  bool has_fine_tick_;
};

}  // namespace framewire::win32
