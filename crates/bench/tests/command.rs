//! The benchmark as it is run, on small worlds. It has a process to itself, so the heap that it counts is its own.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use serde_json::Value;

fn bench(arguments: &[&str]) -> Output {
    // The workspace's tests turn the validator on, which would be timed and counted here.
    Command::new(env!("CARGO_BIN_EXE_hitmask-bench")).env("HITMASK_NO_VALIDATOR", "1").args(arguments).output().unwrap()
}

fn printed(arguments: &[&str]) -> String {
    let output = bench(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn rows(arguments: &[&str]) -> Vec<Value> {
    printed(&[arguments, &["--json"]].concat()).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_engines_agree_on_the_events_of_every_kind_of_workload() {
    let workloads = [
        "arena-10k",
        "mixed",
        "hills",
        "flat-arena",
        "idle",
        "swarm",
        "solid-arena",
        "swept-swarm",
        "churn",
        "soldiers",
        "stress",
        "mesh",
        "hitscan",
    ];
    let mut counts = BTreeMap::<String, Vec<f64>>::new();
    for row in rows(&[&workloads[..], &["--shrink", "25", "--frames", "40"]].concat()) {
        assert!(row["engine"].is_string() && row["median_ms"].is_number());
        if row["events_checked"] == true {
            counts.entry(row["workload"].to_string()).or_default().push(row["events"].as_f64().unwrap());
        }
    }
    assert_eq!(counts.len(), 16);
    for (workload, counts) in counts {
        assert!(counts.len() > 1 && counts[0] > 0.0, "{workload} compares nothing: {counts:?}");
        assert!(counts.iter().all(|count| (count / counts[0] - 1.0).abs() <= 0.005), "{workload}: {counts:?}");
    }
}

#[test]
fn sampled_blades_find_nearly_what_swept_ones_do_and_nothing_when_apart() {
    let rows = rows(&["swords", "--shrink", "2", "--frames", "60"]);
    assert_eq!(rows.len(), 16);
    for row in rows {
        assert!(row["events_checked"] == true && (row["events"] == 0) == (row["workload"] == "melee-apart"), "{row}");
    }
}

#[test]
fn a_figure_from_a_file_is_timed_with_its_clips_and_needs_the_node_that_holds_its_sword() {
    let figure = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/models/dummy.glb");
    let table = printed(&["melee-apart", "--figure", figure, "--hand", "Hand.R", "--shrink", "2", "--frames", "1"]);
    assert!(table.contains("parry-by-hand") && table.contains("Sampling the clips of 200 figures"), "{table}");
    let output = bench(&["melee-apart", "--figure", figure, "--hand", "Tentacle"]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("--hand"));
}

#[test]
fn every_growth_case_measures_both_its_jobs_and_one_can_run_alone() {
    let all = rows(&["growth", "--shrink", "100", "--frames", "1"]);
    assert!(all.len() > 20);
    for row in all {
        assert!(row["base_ms"].is_number() && row["median_ms"].is_number() && row["met"].is_null(), "{row}");
    }
    let alone = rows(&["growth-guards", "--frames", "1"]);
    assert!(alone.len() == 1 && alone[0]["suspect"] == "20000 guards" && alone[0]["met"].is_boolean());
}

#[test]
fn a_99th_percentile_is_given_only_of_a_hundred_frames_or_more() {
    let p99 =
        |frames| rows(&["arena-1k", "--engines", "hitmask-inline", "--shrink", "10", "--frames", frames]).remove(0);
    assert!(p99("99")["p99_ms"].is_null() && p99("100")["p99_ms"].is_number());
}

#[test]
fn rays_allocate_nothing() {
    for row in rows(&["hitscan", "hitscan-solid", "--engines", "hitmask-inline", "--shrink", "25", "--frames", "20"]) {
        assert!(row["events"].as_u64().unwrap() > 0 && row["allocations_per_step"] == 0.0, "{row}");
    }
}

#[test]
fn the_pile_has_events_only_where_it_has_triggers() {
    for row in rows(&["pile", "--shrink", "20", "--frames", "30"]) {
        assert_eq!(row["events"] == 0, row["engine"] == "rapier-no-triggers", "{row}");
    }
}

#[test]
fn in_a_soak_the_heap_stays_flat_and_each_found_has_its_lost() {
    for engine in ["hitmask", "hitmask-inline"] {
        let soak = &rows(&["soak", "--frames", "5000", "--engines", engine])[0];
        assert!(soak["found"].as_u64().unwrap() > 5000 && soak["found"] == soak["lost"], "{soak}");
        let peaks: Vec<f64> = serde_json::from_value(soak["peak_bytes"].clone()).unwrap();
        assert!(peaks[0] > 0.0 && peaks[9] <= peaks[0] * 1.1, "{soak}");
    }
}

#[test]
fn a_target_whose_rival_did_not_run_is_neither_met_nor_missed() {
    let table = printed(&["arena-1k", "--engines", "hitmask", "--frames", "1"]);
    assert!(table.lines().any(|line| line.contains("as fast as physx") && line.contains("not run")), "{table}");
}

#[test]
fn saved_results_are_drawn_with_their_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let [results, bars, scaling] =
        ["run", "bars", "scaling"].map(|name| folder.path().join(name).display().to_string());
    let json = printed(&["arena-1k", "arena-10k", "--shrink", "50", "--frames", "1", "--json"]);
    std::fs::write(&results, json.replace("arena-1k", "arena-<&>")).unwrap();
    printed(&["--from", &results, "--chart", &bars, "--scaling-chart", &scaling]);
    for chart in [bars, scaling].map(|path| std::fs::read_to_string(path).unwrap()) {
        assert!(chart.contains(">arena-&lt;&amp;&gt;<") && chart.contains(">arena-10k<") && !chart.contains("NaN"));
    }
}

#[test]
fn a_bad_choice_is_refused_with_the_good_ones() {
    let cases: [(&[&str], &str); 3] = [
        (&["arena"], "arena-10k"),
        (&["idle", "--engines", "rapier"], "rapier-collision"),
        (&["mesh", "--engines", "hitmask"], "hitmask-obbs"),
    ];
    for (arguments, hint) in cases {
        let output = bench(arguments);
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains(hint), "{arguments:?}");
    }
}
