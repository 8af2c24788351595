# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The kernel is stuck

match:
  - text: Kernel panic - not syncing
    title: The kernel panicked
    severity: critical
  - text: ['BUG: soft lockup', 'detected hard LOCKUP', 'BUG: workqueue lockup']
    title: A CPU is locked up
    detail: It ran without yielding for many seconds. On a virtual machine, the host may have paused it.
  - text: [detected stall on CPU, detected stalls on CPUs, detected expedited stalls, kthread starved for]
    title: A CPU has stalled
  - regex: 'task (?<task>.{1,32}?):\d+ blocked for more than \d+ seconds'
    title: '{task} is blocked in the kernel'
    detail: It has waited uninterruptibly for minutes, usually for a disk or a network file system.
  - text: hung_task_timeout_secs
    regex: 'disables this message'
    title: A task is blocked in the kernel
    detail: It has waited uninterruptibly for minutes, usually for a disk or a network file system.
  - regex: 'unregister_netdevice: waiting for \S+ to become free'
    title: The kernel cannot release a network device
    detail: It has waited ten seconds or more, and no pod's network can be set up meanwhile.
    severity: warning
    confidence: likely
    unproven: that it is still waiting. If so, `journalctl -kf` repeats the line every ten seconds.
subjects: [node]
objects: Node
silence: 15m

meaning: The kernel reported a lockup, a stall, a task blocked for minutes, or a panic.
look_alikes: '"NMI watchdog: Enabled" is printed at boot, and `KernelDeadlock False` is a healthy condition.'
collect: 'The kernel''s log with its call traces: `journalctl -k`, and `journalctl -k -b -1` after a reboot.'
next_steps:
  - Read the call trace after the message; it names the driver or file system.
  - Check the storage, and on a virtual machine the steal time (`vmstat 1`). Drain the node before a reboot.
explains: [cluster-state/node-not-ready, pleg, runtime-down, etcd-health/stalled-process]

examples:
  alarm:
    - 'kernel:[ 8120.441902] unregister_netdevice: waiting for eth0 to become free. Usage count = 2'
    - '[ 8120.441902] INFO: task VM Thread:4410 blocked for more than 120 seconds.'
    - '[ 8120.441902] rcu: rcu_sched kthread starved for 15002 jiffies! g4410 f0x0'
    - 'Mar 04 08:15:02 worker-b kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 26s! [kworker/3:1:220]'
    - '[ 8120.441902] INFO: task containerd:640 blocked for more than 122 seconds.'
    - '[ 8120.441902] Kernel panic - not syncing: Fatal exception in interrupt'
    - '[ 8120.441902] "echo 0 > /proc/sys/kernel/hung_task_timeout_secs" disables this message.'
  quiet:
    - 'kernel.hung_task_timeout_secs = 120'
    - '[    0.214410] NMI watchdog: Enabled. Permanently consumes one hw-PMU counter.'
    - 'The queue has been blocked for more than 120 seconds.'
    - 'unregister_netdevice: waiting for the reference count is logged every ten seconds'
