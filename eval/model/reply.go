package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// An object is a piece of a vendor's wire format, written once and never read.
type object = map[string]any

const (
	usualTokens  = 100
	fullTokens   = 950_000
	outputTokens = 10
)

// A reply is a step on its way to one agent.
type reply struct {
	Step
	serial int
	model  string
	stream bool
}

func (r reply) id(prefix string, i int) string {
	return fmt.Sprintf("%s_%04d%02d", prefix, r.serial, i)
}

func (r reply) tokens() int {
	if r.Full {
		return fullTokens
	}
	return usualTokens
}

func sendAnthropic(w http.ResponseWriter, r reply) {
	var blocks []object
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	stop := "end_turn"
	for i, c := range r.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": r.id("toolu", i), "name": c.Name, "input": c.Args})
		stop = "tool_use"
	}
	usage := object{"input_tokens": r.tokens(), "output_tokens": outputTokens}
	msg := object{
		"id": r.id("msg", 0), "type": "message", "role": "assistant", "model": r.model, "usage": usage, "content": []object{},
	}
	if !r.stream {
		msg["content"], msg["stop_reason"] = blocks, stop
		sendJSON(w, msg)
		return
	}
	sendEvent(w, "message_start", object{"message": msg})
	for i, block := range blocks {
		delta, pause := object{"type": "text_delta", "text": r.Text}, time.Duration(0)
		if input, ok := block["input"]; ok {
			delta, pause = object{"type": "input_json_delta", "partial_json": encode(input)}, r.Linger
			block["input"] = object{}
		} else {
			block["text"] = ""
		}
		sendEvent(w, "content_block_start", object{"index": i, "content_block": block})
		sendEvent(w, "content_block_delta", object{"index": i, "delta": delta})
		sendEvent(w, "content_block_stop", object{"index": i})
		time.Sleep(pause)
	}
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}

func sendResponses(w http.ResponseWriter, r reply) {
	const done = "response.output_item.done"
	response := object{"id": r.id("resp", 0)}
	sendEvent(w, "response.created", object{"response": response})
	if r.Text != "" {
		content := []object{{"type": "output_text", "text": r.Text}}
		sendEvent(w, done, object{"item": object{
			"type": "message", "role": "assistant", "id": r.id("msg", 0), "content": content,
		}})
	}
	for i, c := range r.Calls {
		item := object{"call_id": r.id("call", i), "name": c.Name}
		if input, ok := c.Args.(string); ok {
			item["type"], item["input"] = "custom_tool_call", input
		} else {
			item["type"], item["arguments"] = "function_call", encode(c.Args)
		}
		if c.Namespace != "" {
			item["namespace"] = c.Namespace
		}
		sendEvent(w, done, object{"item": item})
		time.Sleep(r.Linger)
	}
	response["usage"] = object{
		"input_tokens": r.tokens(), "output_tokens": outputTokens, "total_tokens": r.tokens() + outputTokens,
	}
	sendEvent(w, "response.completed", object{"response": response})
}

func sendGemini(w http.ResponseWriter, r reply) {
	var parts []object
	if r.Text != "" {
		parts = append(parts, object{"text": r.Text})
	}
	for _, c := range r.Calls {
		parts = append(parts, object{"functionCall": object{"name": c.Name, "args": c.Args}})
	}
	response := object{
		"candidates": []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": parts}}},
		"usageMetadata": object{
			"promptTokenCount": r.tokens(), "candidatesTokenCount": outputTokens, "totalTokenCount": r.tokens() + outputTokens,
		},
	}
	if !r.stream {
		sendJSON(w, response)
		return
	}
	sendEvent(w, "", response)
	time.Sleep(r.Linger)
}

// sendEvent writes one server-sent event. Gemini's have no name.
func sendEvent(w http.ResponseWriter, name string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		data["type"] = name
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(data))
	_ = http.NewResponseController(w).Flush() // an agent that was killed reads no more
}

func sendJSON(w http.ResponseWriter, v object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(v))
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("model: a script holds a value that is not JSON: %v", err))
	}
	return string(data)
}
