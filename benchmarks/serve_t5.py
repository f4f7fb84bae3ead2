"""Serves a FLAN-T5 model as a chat endpoint on 127.0.0.1, so that `judge_stances` can be tried on one slow core.

It needs torch and transformers, in an environment of their own: `python benchmarks/serve_t5.py google/flan-t5-base`.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch  # type: ignore[import-not-found]
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer  # type: ignore[import-not-found]

PORT = 18431
# A longer prompt loses its middle, which halves the time. The judge's prompt ends with the options and the question.
FIRST_TOKENS, LAST_TOKENS = 142, 50


def serve(name: str) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = tokenizer.encode("\n\n".join(message["content"] for message in request["messages"]))
            del prompt[FIRST_TOKENS:-LAST_TOKENS]
            [reply] = model.generate(torch.tensor([prompt]), max_new_tokens=request["max_tokens"], do_sample=False)
            choice = {
                "message": {"role": "assistant", "content": tokenizer.decode(reply, skip_special_tokens=True)},
                "finish_reason": "stop" if reply[-1] == tokenizer.eos_token_id else "length",
            }
            body = json.dumps({"model": request["model"], "choices": [choice]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    HTTPServer(("127.0.0.1", PORT), Chat).serve_forever()


if __name__ == "__main__":
    serve(sys.argv[1])
