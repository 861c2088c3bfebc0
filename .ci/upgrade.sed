# The upgrade steps of CHANGELOG.md, for a program that was written for the last release: sed -i -f upgrade.sed FILE.rs
s/\.first_part_decides()//g
s/\.explain_volumes(/.explain(/g
s/\.step_no_wait_with(/.step_with(/g
s/\.is_attacking(/.clone().end_attack(/g
s/\.update_with(\([^,]*\), |\([^|]*\)| \(.*\))\([?;]\|\.unwrap()\)/.update_judged(\1, |\2| if \3 { hitmask::Verdict::Land } else { hitmask::Verdict::Ignore })\4/
# Importer::fit takes a Fit, which is tight unless it is Fit::enclosing().
s/\.fit(true)/.fit(hitmask::import::Fit::new())/g
s/\.fit(false)/.fit(None)/g
s/\bfit_with\b/fit/g
s/\bFit::tight\b/Fit::new/g
# The tool's fit is tight too, and the enclosing one has one name.
/hitmask/s/ --tight\b//g
/hitmask/s/ --loose\b/ --enclosing/g
# A weapon that is reported with nothing is refused. Only the game knows its victims' group: this is for the program in
# docs/saving.md, which has none.
s/^\( *\)combat\.play(&world, knight, &slash\.wielding(sword), 1\.0)?;$/\1world.report(Groups::all(), Groups::all());\n&/
# A model that is loaded ahead of its HitModel is loaded through its settings, which also works beside a .meta file.
s/^\( *\)\([a-z_]*\.resource::<AssetServer>()\)\.load(\("[^"#]*\.gl\(b\|tf\)"\))$/\1bevy_hitmask::HitModelSettings::default().load(\2, \3)/
