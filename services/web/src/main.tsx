import "./api/no-eval.ts";
import "./styles/index.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";

render(<App />, document.getElementById("console") ?? document.body);
