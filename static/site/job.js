// A job's own page.

import "./page.js";
import * as panel from "./panel.js";
import "./sentences.js";

panel.bringToLife();
