// An install without scripts leaves the bundled Node out, and the tests would then run on the system's older one.
if (Number.parseInt(process.versions.node, 10) < 24) {
  throw new Error(`The tests need Node 24 and run on ${process.version}. Run "npm rebuild node".`);
}
