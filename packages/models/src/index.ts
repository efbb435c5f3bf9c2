export * from "./chat/chat.ts";
export * from "./chat/doctor.ts";
export * from "./chat/hidden-losses.ts";
export * from "./chat/open-chat.ts";
export * from "./chat/overflow.ts";
export * from "./chat/prompt-size.ts";
export * from "./chat/written-calls.ts";
