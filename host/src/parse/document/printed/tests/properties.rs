use fastrand::Rng;

use super::*;
use crate::fuzz;

/// As `kubectl` lays it out.
fn tabulate(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap() + 3;
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(at, cell)| format!("{cell:0$}", width(at)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[test]
fn any_table_of_pods_reads_back_in_any_padding() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..200 {
        let pick = |rng: &mut Rng, choices: &[&str]| choices[rng.usize(..choices.len())].to_owned();
        let header = [
            "NAMESPACE",
            "NAME",
            "READY",
            "STATUS",
            "RESTARTS",
            "AGE",
            "IP",
            "NODE",
            "NOMINATED NODE",
        ];
        let mut rows = vec![header.map(String::from).to_vec()];
        for _ in 0..rng.usize(1..6) {
            rows.push(vec![
                pick(&mut rng, &["a", "kube-system"]),
                format!("p{}", "x".repeat(rng.usize(..30))),
                pick(&mut rng, &["0/1", "2/2", "10/12"]),
                pick(
                    &mut rng,
                    &["Running", "Init:0/2", "Terminating", "OutOfcpu"],
                ),
                pick(&mut rng, &["0", "3 (5m ago)", "1200 (<invalid> ago)"]),
                pick(&mut rng, &["9s", "3d4h", "2y10d"]),
                pick(&mut rng, &["<none>", "10.42.0.9", "fd00::9"]),
                pick(&mut rng, &["<none>", "wk-2"]),
                "<none>".into(),
            ]);
        }
        let table = tabulate(&rows);
        let pods = bodies(&table);
        assert_eq!(pods.len(), rows.len() - 1, "{table}");
        for (pod, row) in pods.iter().zip(&rows[1..]) {
            let read = [
                "/metadata/name",
                "/printed/status",
                "/printed/age",
                "/printed/node",
            ];
            assert_eq!(
                read.map(|at| pod.pointer(at).unwrap().as_str().unwrap()),
                [1, 3, 5, 7].map(|at| &row[at])
            );
        }
        for padding in [" ", "\t", " | "] {
            assert_eq!(bodies(&repadded(&table, padding)), pods, "{table}");
        }
    }
}

#[test]
fn fuzz_printouts() {
    let tokens = [
        "\n",
        "\r\n",
        " ",
        "    ",
        "\t",
        ":",
        ": ",
        "|",
        "/",
        "=",
        ",",
        "(",
        ")",
        "é",
        "●",
        "<none>",
        "\nName:  a\n",
        "\nEvents:\n",
        "\nKind:  Pod\n",
        "\n  Message:  ",
        " ago ",
        "\"",
        "'",
        "----",
        "\n$ oc get -n ",
        "99999999999",
    ];
    let cases = Case::all(DESCRIPTIONS).chain(Case::all(TABLES));
    let samples: Vec<&str> = cases
        .map(|case| case.text)
        .chain([POD, NODE, UNIT])
        .collect();
    fuzz::run(|rng| {
        let sample = samples[rng.usize(..samples.len())];
        let original = match rng.u8(..4) {
            0 => repadded(sample, [" ", "\t"][rng.usize(..2)]),
            1 => format!("{sample}\n{}", samples[rng.usize(..samples.len())]),
            _ => sample.into(),
        };
        let bytes = fuzz::mutate(rng, &original, &tokens);
        let lines = bytes.split(|byte| *byte == b'\n').count();
        for event in read(&bytes) {
            let (raw, kind) = (event.get(event.raw), event.field("kind").unwrap());
            assert_eq!(body(&event)["kind"], kind);
            let cited = event.line as usize + locate(raw, kind, "/status/conditions/0/status");
            assert!((1..=lines).contains(&cited));
        }
    });
}
