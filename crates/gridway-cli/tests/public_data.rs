//! The judges' published samples. Set `GRIDWAY_DATA` and run with `--ignored`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

#[test]
#[ignore = "needs the public data in GRIDWAY_DATA"]
fn published_samples_give_the_published_answers() {
    let data = PathBuf::from(std::env::var_os("GRIDWAY_DATA").expect("GRIDWAY_DATA is set"));
    for (command, folder, samples) in [("rescue", "hdu1242", 1), ("safe-path", "gym101755h", 4)] {
        for sample in 1..=samples {
            let input = data.join(format!("judge/{folder}/sample{sample}.in"));
            let expected = fs::read_to_string(input.with_extension("out")).unwrap();
            let run = Command::new(env!("CARGO_BIN_EXE_gridway"))
                .arg(command)
                .arg(&input)
                .output()
                .unwrap();
            assert!(run.status.success(), "{input:?}: {run:?}");
            assert_eq!(String::from_utf8_lossy(&run.stdout), expected, "{input:?}");
        }
    }
}
