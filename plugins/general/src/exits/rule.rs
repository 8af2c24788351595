//! The rule's documentation and examples. Their programs and messages are invented.

use whydown_sdk::prelude::*;

pub(crate) const PROGRAM_EXITS: Rule = Rule::new("program-exits", "A program exits")
    .meaning(
        "A program or unit exits or cannot start, and has not run well since. The title is the innermost clause of its \
         last words. If those only say that something timed out, the most telling error before them counts. If they \
         name another program that does not answer, that one's own failure is the cause.",
    )
    .look_alikes(
        "Many programs exit once or twice while a cluster starts, and then run. A fatal line that another program \
         quotes is not that program's own.",
    )
    .next_steps(&["Mend what the message names, and start the program again."])
    .collect("The program's log up to its exit: `journalctl -u UNIT`, or `kubectl logs --previous POD`.")
    .fallback()
    .ended_by(&["cluster-state/cluster-well"])
    .sources(&[
        "systemd.service(5) and systemd.exec(5), \"Process Exit Codes\"",
        "kubernetes/klog and k8s.io/component-base/cli, for fatal lines and \"command failed\"",
    ])
    .examples(&[
        Example::alarm(
            "Mar 04 08:15:02 cp-1 k3s[812]: time=\"2025-03-04T08:15:02Z\" level=fatal msg=\"preparing server: opening ledger: shard 7 is sealed\"",
        ),
        Example::alarm(
            "Mar 04 08:15:02 cp-1 ovs-prepare.sh[71]: gizmoctl: cannot attach widget 4: bus is asleep\n\
             Mar 04 08:15:02 cp-1 systemd[1]: ovs-prepare.service: Main process exited, code=exited, status=2/INVALIDARGUMENT",
        ),
        Example::alarm(
            "$ kubectl logs -n shop ledger-0\n\
             Traceback (most recent call last):\n  File \"/app/main.py\", line 9, in <module>\n\
             ledger.errors.SealError: shard 7 is sealed",
        ),
        Example::quiet(
            "Mar 04 08:15:02 cp-1 k3s[812]: time=\"2025-03-04T08:15:02Z\" level=fatal msg=\"opening ledger: shard 7 is sealed\"\n\
             Mar 04 08:15:09 cp-1 k3s[870]: time=\"2025-03-04T08:15:09Z\" level=info msg=\"Starting\"\n\
             Mar 04 08:45:00 cp-1 k3s[870]: time=\"2025-03-04T08:45:00Z\" level=info msg=\"Compacted\"",
        ),
        Example::quiet(
            "Mar 04 08:15:02 cp-1 crio[812]: time=\"2025-03-04T08:15:02Z\" level=info msg=\"hook said: level=fatal msg=sealed\"",
        ),
        Example::quiet("Mar 04 08:15:02 cp-1 systemd[1]: kubelet.service: Main process exited, code=killed, status=15/TERM"),
    ]);
