import { z } from "zod";

// zod tries `new Function` as a schema is made, which the page's content policy reports as a violation.
z.config({ jitless: true });
